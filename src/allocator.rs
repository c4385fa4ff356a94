//! The program's allocator.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const LEAST_RETURNED_KILOBYTES: std::ffi::c_long = 64;

/// The allocator asks for huge pages. They speed up a bulk index, but a short command spends a
/// sixth of its time clearing them, and a server holds three times the memory that it uses.
pub fn use_small_pages() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    // It would still give back only whole huge pages, and a busy server seldom frees one.
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_min_size, LEAST_RETURNED_KILOBYTES);
}
