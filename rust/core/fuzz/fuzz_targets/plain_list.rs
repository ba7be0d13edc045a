#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| ntangle_fuzz::plain_list(data));
