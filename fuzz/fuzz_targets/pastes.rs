#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| cfglens::fuzzing::pastes(text));
