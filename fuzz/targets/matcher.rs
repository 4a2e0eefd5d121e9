#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| {
    pitfall::invariants::matcher(input);
});
