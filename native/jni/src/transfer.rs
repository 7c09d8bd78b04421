//! `NativeTransfer`: copies between runs of native memory and Java's primitive arrays.

use jni::EnvUnowned;
use jni::sys::{jarray, jboolean};
use nd4j_array::{DType, Region, Result, View};
use nd4j_ops::offload;

use crate::arrays::number;
use crate::guard::{entry, guard};
use crate::operand::region;
use crate::pinned::{Pinned, STRETCH, stretches};
use crate::runtime::isa;

fn line(region: Region, offset: i64, len: i64, increment: i64) -> Result<View> {
    View::new(region, offset, &[len], &[increment])
}

entry! {
    fn NativeTransfer.exchange(
        env, array: jarray, array_type: i32, len: i32, into_array: jboolean,
        address: i64, capacity: i64, dtype: i32, offset: i64, increment: i64,
    ) {
        let raw = EnvUnowned::as_raw(&env);
        guard(&mut env, "copy", || {
            let (len, array_type) = (i64::from(len), DType::from_code(array_type)?);
            // SAFETY: Java keeps the buffer alive during the call.
            let buffer = unsafe { region(address, capacity, DType::from_code(dtype)?) };
            let whole = line(buffer, offset, len, increment)?;
            let copy = |(done, count): (usize, usize)| {
                let (done, count) = (done as i64, count as i64);
                let native = line(buffer, offset + done * increment, count, increment)?;
                // SAFETY: Java's typed wrappers pass an array with its own type and length, and
                // the region does not outlive the pin.
                let (_pinned, java) = unsafe {
                    let pinned = Pinned::new(raw, array, into_array)?;
                    let java = Region::from_raw(pinned.start, len as usize, array_type);
                    (pinned, line(java, done, count, 1)?)
                };
                let (source, target) = if into_array { (&native, &java) } else { (&java, &native) };
                nd4j_ops::assign(isa(), source, target)
            };
            let views = [&whole];
            let (read, written) = views.split_at(usize::from(into_array));
            offload::on_host("a Java array", read, written, || stretches(len as usize, STRETCH).try_for_each(copy))
        });
    }
}

entry! {
    fn NativeTransfer.copy(
        env, len: i64,
        x: i64, x_capacity: i64, x_type: i32, x_offset: i64, x_increment: i64,
        z: i64, z_capacity: i64, z_type: i32, z_offset: i64, z_increment: i64,
    ) {
        guard(&mut env, "copy", || {
            let (x_type, z_type) = (DType::from_code(x_type)?, DType::from_code(z_type)?);
            // SAFETY: Java keeps both buffers alive during the call.
            let (x, z) = unsafe { (region(x, x_capacity, x_type), region(z, z_capacity, z_type)) };
            let source = line(x, x_offset, len, x_increment).map_err(|error| error.about("source"))?;
            let target = line(z, z_offset, len, z_increment).map_err(|error| error.about("target"))?;
            nd4j_ops::assign(isa(), &source, &target)
        });
    }
}

entry! {
    fn NativeTransfer.fill(env, value: i64, is_integer: jboolean, z: i64, len: i64, z_type: i32) {
        guard(&mut env, "assign", || {
            // SAFETY: Java keeps the buffer alive during the call.
            let target = unsafe { region(z, len, DType::from_code(z_type)?) };
            let (value, target) = (number(value, is_integer), line(target, 0, len, 1)?);
            // The allocator clears memory with this, for users that may be on the host.
            offload::on_host("filling a buffer", &[], &[&target], || nd4j_ops::fill(isa(), value, &target))
        });
    }
}
