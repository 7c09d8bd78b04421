//! Routines that Java picks by the ordinal of an enum.

/// Declares the enum `Routine` and the table `ROUTINES`, which holds each with its name.
macro_rules! routines {
    ($(#[$meta:meta])* $visibility:vis enum Routine { $($variant:ident $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq)]
        $visibility enum Routine {
            $($variant,)*
        }

        const ROUTINES: &[(Routine, &str)] = &[$((Routine::$variant, $name)),*];

        impl Routine {
            /// What errors and counters call it.
            $visibility fn name(self) -> &'static str {
                ROUTINES[self as usize].1
            }
        }
    };
}
pub(crate) use routines;
