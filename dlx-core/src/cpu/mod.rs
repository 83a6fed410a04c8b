//! Which instructions this CPU has, and the one place that chooses code for them.
//!
//! It is public so that `nqueens-cover` can share it, and is no part of the stable API.

#[cfg(target_arch = "aarch64")]
mod arm;
mod instructions;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(target_arch = "aarch64")]
pub use self::arm::Neon;
pub use self::instructions::{Instructions, Portable};
#[cfg(target_arch = "x86_64")]
pub use self::x86::{Avx2, Avx512};

/// Which instructions the fast kernels may use. It never changes a result or its order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The best that this CPU offers, found at run time: AVX-512, AVX2, NEON or the portable code.
    #[default]
    Auto,
    /// The best up to AVX2, even if the CPU has AVX-512.
    Avx2,
    /// Plain Rust, which is what a CPU with none of those gets.
    Portable,
}

/// Evaluates `$code` with `$cpu` bound to the best [`Instructions`] that a [`Backend`] allows. The
/// code is compiled once for each kind of CPU, so it may need any trait that all of them have.
#[doc(hidden)]
#[macro_export]
macro_rules! with_cpu {
    ($backend:expr, |$cpu:ident| $code:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::Backend::Auto if let Some($cpu) = $crate::cpu::Avx512::detect() => $code,
            #[cfg(target_arch = "x86_64")]
            $crate::Backend::Auto | $crate::Backend::Avx2
                if let Some($cpu) = $crate::cpu::Avx2::detect() =>
            {
                $code
            }
            #[cfg(target_arch = "aarch64")]
            $crate::Backend::Auto if let Some($cpu) = $crate::cpu::Neon::detect() => $code,
            _ => {
                let $cpu = $crate::cpu::Portable;
                $code
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// The tests of both libraries run on each back end, which on a lesser CPU falls back. That must
    /// not pass for a test of the vector code: it is said aloud, and fails if `DLX_TEST_CPU` has the name.
    #[test]
    fn the_tests_reach_each_instruction_set_or_say_that_they_do_not() {
        let promised = std::env::var("DLX_TEST_CPU").unwrap_or_default();
        let reached = |backend| with_cpu!(backend, |cpu| std::any::type_name_of_val(&cpu));
        assert!(reached(Backend::Portable).ends_with("Portable"));
        for (backend, name) in
            [(Backend::Avx2, "Avx2"), (Backend::Auto, "Avx512"), (Backend::Auto, "Neon")]
        {
            if !reached(backend).ends_with(name) {
                assert!(!promised.contains(name), "the {name} code would not be tested");
                // Unlike `eprintln!`, this shows even though the test passes.
                writeln!(std::io::stderr(), "NOT TESTED: this CPU cannot run the {name} code")
                    .unwrap();
            }
        }
    }
}
