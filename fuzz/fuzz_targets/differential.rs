#![no_main]

kubewire_fuzz::target!(differential);
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    kubewire_fuzz::mutate(data, size, max_size, seed)
});
