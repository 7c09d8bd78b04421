//! `NativeCustom`: ops that ND4J calls by name.
//!
//! Java writes a call into a frame of `i64` words, as items in any order. Each is a tag and a
//! value, except that an array has four values: address, capacity, type and layout.

use std::sync::LazyLock;

use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::JString;
use jni::sys::jstring;
use nd4j_array::{DType, Error, Result, View};
use nd4j_ops::custom::{self, Call, CustomOp, Output};
use nd4j_ops::offload;
use smallvec::SmallVec;

use crate::guard::{entry, guard};
use crate::operand::array;
use crate::runtime::isa;

const INPUT: i64 = 0;
const OUTPUT: i64 = 1;
const INTEGER: i64 = 2;
const REAL: i64 = 3;
const FLAG: i64 = 4;
const TYPE: i64 = 5;
const RANDOM: i64 = 6;

/// An op's number is its place here.
static OPS: LazyLock<Vec<&CustomOp>> =
    LazyLock::new(|| custom::all().chain(nd4j_nn::all()).chain(nd4j_vectors::NAMED).collect());

/// The items of a frame, by kind. Usual calls need no allocation.
#[derive(Default)]
struct Items<'a> {
    inputs: SmallVec<[View<'a>; 4]>,
    outputs: SmallVec<[View<'a>; 2]>,
    integers: SmallVec<[i64; 16]>,
    reals: SmallVec<[f64; 8]>,
    flags: SmallVec<[bool; 16]>,
    dtypes: SmallVec<[DType; 16]>,
    random: SmallVec<[u64; 2]>,
}

impl Items<'_> {
    /// # Safety
    /// `frame` must be the address of `len` words that nothing changes during this call, and each
    /// array in them must be fit for [`array`].
    unsafe fn read(&mut self, frame: i64, len: i32) -> Result<()> {
        let first = std::ptr::with_exposed_provenance(frame as usize);
        // SAFETY: passed on from the caller.
        let mut words: &[i64] = unsafe { std::slice::from_raw_parts(first, len as usize) };
        while let [tag, value, ref rest @ ..] = *words {
            words = rest;
            match (tag, rest) {
                (INPUT | OUTPUT, &[capacity, dtype, layout, ref rest @ ..]) => {
                    let name = if tag == INPUT { "an input" } else { "an output" };
                    // SAFETY: passed on from the caller.
                    let view = unsafe { array(name, value, capacity, dtype as i32, layout) }?;
                    if tag == INPUT {
                        self.inputs.push(view)
                    } else {
                        self.outputs.push(view)
                    }
                    words = rest;
                }
                (INTEGER, _) => self.integers.push(value),
                (REAL, _) => self.reals.push(f64::from_bits(value as u64)),
                (FLAG, _) => self.flags.push(value != 0),
                (TYPE, _) => self.dtypes.push(DType::from_code(value as i32)?),
                (RANDOM, _) => self.random.push(value as u64),
                _ => return Err(Error::argument(format_args!("a frame has no item {tag}"))),
            }
        }
        Ok(())
    }

    fn call(&self, default_float: i32) -> Result<Call<'_>> {
        Ok(Call {
            isa: isa(),
            inputs: &self.inputs,
            integers: &self.integers,
            reals: &self.reals,
            flags: &self.flags,
            dtypes: &self.dtypes,
            default_float: DType::from_code(default_float)?,
            random: self.random[..].try_into().unwrap_or_default(),
        })
    }
}

/// For each output: its type, whether it is column-major, its rank, and its shape.
fn encode(outputs: &[Output]) -> impl Iterator<Item = i64> {
    outputs.iter().flat_map(|Output { shape, dtype, column_major }| {
        let head = [*dtype as i64, i64::from(*column_major), shape.len() as i64];
        head.into_iter().chain(shape.iter().map(|&len| len as i64))
    })
}

/// Whether arrays may be on a device just now, and this op would not see them there.
#[inline(always)]
fn needs_host(op: &CustomOp) -> bool {
    offload::is_active() && !nd4j_cuda::keeps_to_primitives(op.name)
}

fn name_of(op: i32) -> &'static str {
    OPS.get(op as usize).map_or("an unknown op", |op| op.name)
}

entry! {
    fn NativeCustom.names(env) -> jstring {
        let names = OPS.iter().map(|op| op.name).collect::<Vec<_>>().join(" ");
        env.with_env(|env| env.new_string(names).map(JString::into_raw))
            .resolve::<ThrowRuntimeExAndDefault>()
    }
}

entry! {
    fn NativeCustom.run(env, op: i32, default_float: i32, frame: i64, len: i32) {
        guard(&mut env, name_of(op), || {
            let mut items = Items::default();
            // SAFETY: the frame is this thread's, and Java keeps it and its arrays alive.
            unsafe { items.read(frame, len) }?;
            let (op, call) = (OPS[op as usize], items.call(default_float)?);
            if !needs_host(op) {
                return (op.run)(&call, &items.outputs);
            }
            // Some ops change their inputs.
            let all = Vec::from_iter(items.inputs.iter().chain(&items.outputs));
            offload::fall_back(op.name, &[], &all, || (op.run)(&call, &items.outputs))
        });
    }
}

entry! {
    fn NativeCustom.shapes(env, op: i32, default_float: i32, frame: i64, len: i32, room: i32) -> i32 {
        guard(&mut env, name_of(op), || {
            let mut items = Items::default();
            // SAFETY: as for `run`.
            unsafe { items.read(frame, len) }?;
            let (op, call) = (OPS[op as usize], items.call(default_float)?);
            let read = if needs_host(op) { Vec::from_iter(call.inputs) } else { Vec::new() };
            let outputs = match read[..] {
                [] => (op.shapes)(&call),
                _ => offload::on_host(op.name, &read, &[], || (op.shapes)(&call)),
            }?;
            let first = std::ptr::with_exposed_provenance_mut::<i64>(frame as usize);
            // SAFETY: the frame has `room` words after the call's, and nothing else refers to them.
            let free = unsafe { std::slice::from_raw_parts_mut(first.add(len as usize), room as usize) };
            let mut needed = 0;
            encode(&outputs).for_each(|word| {
                if let Some(slot) = free.get_mut(needed) {
                    *slot = word;
                }
                needed += 1;
            });
            i32::try_from(needed).map_err(|_| Error::argument("there are too many outputs"))
        })
    }
}
