//! Seeded property tests: every kernel against an exact or wider reference, on every instruction
//! set that the host has. They are one program, so that an emulator has one thing to run.

mod axes;
mod complex;
mod convert;
mod generate;
mod random;
mod rearrange;
mod reductions;
mod support;
mod threads;
mod updates;

use nd4j_kernels::Isa;

/// Under an emulator, `ND4JRUST_EXPECT_ISA` proves that the set in question was really tested.
#[test]
fn instruction_sets_are_found_by_name() {
    let names: Vec<_> = Isa::available().into_iter().map(Isa::name).collect();
    println!("testing on {names:?}");
    for name in &names {
        assert_eq!(Isa::named(&name.to_uppercase()).unwrap().name(), *name);
    }
    assert!(Isa::named("mmx").unwrap_err().to_string().contains("'mmx'"));
    if let Ok(expected) = std::env::var("ND4JRUST_EXPECT_ISA") {
        assert_eq!(Isa::best().name(), expected);
    }
}
