//! Counts allocations on both sides of the bindings, and makes C's fail. It stands in front of
//! glibc's `malloc`.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ffi::c_void;
use std::time::Instant;

use pg_parameterize::*;

thread_local! {
    static RUST_CALLS: Cell<usize> = const { Cell::new(0) };
    static RUST_BYTES: Cell<isize> = const { Cell::new(0) };
    static C_CALLS: Cell<usize> = const { Cell::new(0) };
    /// C's allocations fail from this one on.
    static C_LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
}

unsafe extern "C" {
    safe fn __libc_malloc(size: usize) -> *mut c_void;
    safe fn __libc_memalign(align: usize, size: usize) -> *mut c_void;
    fn __libc_realloc(old: *mut c_void, size: usize) -> *mut c_void;
    fn free(old: *mut c_void);
}

fn c_may_allocate() -> bool {
    C_CALLS.replace(C_CALLS.get() + 1) < C_LIMIT.get()
}

#[unsafe(no_mangle)]
extern "C" fn malloc(size: usize) -> *mut c_void {
    if c_may_allocate() { __libc_malloc(size) } else { std::ptr::null_mut() }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(old: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the caller's contract is glibc's.
    if c_may_allocate() { unsafe { __libc_realloc(old, size) } } else { std::ptr::null_mut() }
}

struct Counting;

// SAFETY: glibc's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        RUST_CALLS.set(RUST_CALLS.get() + 1);
        RUST_BYTES.set(RUST_BYTES.get() + layout.size() as isize);
        __libc_memalign(layout.align(), layout.size()).cast()
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        RUST_BYTES.set(RUST_BYTES.get() - layout.size() as isize);
        // SAFETY: `alloc` got it from glibc.
        unsafe { free(old.cast()) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warm_hit_neither_allocates_nor_parses() {
    for (literals, shapes) in [(Literals::All, 1), (Literals::Varying, 1), (Literals::All, 20)] {
        let (rewriter, mut scratch) =
            (Rewriter::new(RewriterConfig::default().literals(literals)), Scratch::default());
        let statement = |n| {
            format!(
                "SELECT c{} FROM t WHERE a IN ({n}, 2, 3, 4, 5) AND b = 'it''s {n}' AND ROW('{:9000}')",
                n % shapes,
                ""
            )
        };
        let statements = Vec::from_iter((100..200).map(statement));
        let mut calls = || {
            let before = (RUST_CALLS.get(), C_CALLS.get());
            for sql in &statements {
                let statement = rewriter.rewrite(sql, Dialect::default(), &mut scratch).unwrap();
                assert_eq!(
                    statement.summary().unwrap().param_columns().len(),
                    statement.params().count()
                );
            }
            (RUST_CALLS.get() - before.0, C_CALLS.get() - before.1)
        };
        // The string is too long for an arena's first block, so no C allocation means no parser call.
        assert!(calls().1 > 0);
        calls();
        assert_eq!(calls(), (0, 0));
    }
}

#[test]
fn the_cache_takes_no_more_memory_than_its_bound() {
    const BOUND: usize = 2 << 20;
    let count = std::env::var("DISTINCT_STATEMENTS").map_or(20_000, |count| count.parse().unwrap());
    parameterize("SELECT lower('a'::text)").unwrap();
    let before = RUST_BYTES.get();
    let (rewriter, mut scratch) =
        (Rewriter::new(RewriterConfig::default().max_bytes(BOUND)), Scratch::default());
    for n in 0..count {
        let sql = format!("SELECT c{n} FROM t WHERE a IN ({n}{})", ", 'x'".repeat(n % 7));
        rewriter.rewrite(&sql, Dialect::default(), &mut scratch).unwrap().summary().unwrap();
        assert!(RUST_BYTES.get() - before <= BOUND as isize);
    }
    assert!(rewriter.stats().evictions() as usize > count / 2);
}

#[test]
fn a_router_stops_parsing_although_its_key_is_inline() {
    let (rewriter, mut scratch) = (Rewriter::default(), Scratch::default());
    for n in 0..20 {
        // The string is too long for an arena's first block, so no C allocation means no parser call.
        let sql = format!("SELECT mine('{n}'), {n} FROM t WHERE tenant = 7 AND ROW('{:9000}')", "");
        let before = C_CALLS.get();
        let statement = rewriter.rewrite(&sql, Dialect::default(), &mut scratch).unwrap();
        assert_eq!(
            statement.with_all_lifted().unwrap().summary().unwrap().param_columns().len(),
            1
        );
        assert_eq!(C_CALLS.get() > before, n < 4, "{n}");
    }
}

#[test]
fn a_scratch_stays_small_whatever_it_has_met() {
    let (rewriter, mut scratch) = (Rewriter::default(), Scratch::default());
    let huge = format!("SELECT 1{}", ", 'it''s'".repeat(9_000));
    let shapes = (0..2_000).map(|n| format!("SELECT c{n}, 1"));
    for sql in shapes.chain([huge, "COMMIT".to_owned()]) {
        for _ in 0..2 {
            rewriter.rewrite(&sql, Dialect::default(), &mut scratch).unwrap();
        }
    }
    let before = RUST_BYTES.get();
    drop(scratch);
    assert!(before - RUST_BYTES.get() < 34 << 10);
}

#[test]
fn idle_scratches_hold_a_bounded_amount_of_what_was_evicted() {
    const BOUND: usize = 1 << 20;
    parameterize("SELECT lower('a'::text)").unwrap();
    let before = RUST_BYTES.get();
    let rewriter = Rewriter::new(RewriterConfig::default().max_bytes(BOUND));
    let mut idle = Vec::new();
    for client in 0..40 {
        let mut scratch = Scratch::default();
        for n in 0..400 {
            let sql = format!("SELECT c{client}_{} -- {:1000}", n / 2, "");
            rewriter.rewrite(&sql, Dialect::default(), &mut scratch).unwrap();
        }
        idle.push(scratch);
    }
    assert!(((RUST_BYTES.get() - before) as usize) < 2 * BOUND + idle.len() * (16 << 10));
}

#[test]
fn a_claimed_length_allocates_nothing() {
    let (group, rewriter, mut scratch) =
        (RelayGroup::default(), Rewriter::default(), Scratch::default());
    for header in [b"Q\0\x0f\0\0", b"Q\x3f\0\0\0", b"S\0\xff\0\0", b"D\x3f\0\0\0"] {
        let (mut relay, before) = (Relay::new(&group), RUST_BYTES.get());
        relay.send(header, &rewriter, &mut scratch, Instant::now(), &mut Vec::new()).unwrap();
        relay.receive_at(header, Instant::now(), &mut Vec::new(), |_| {}).unwrap();
        assert!(RUST_BYTES.get() - before < 100);
    }
}

#[test]
fn a_failed_c_allocation_is_an_error() {
    let list = ", 'value'".repeat(3_000);
    let texts = [
        format!("SELECT 1{list}"),
        format!("SELECT 1 1 '{}'", "x".repeat(99_999)),
        format!("CALL p(1{list})"),
        format!("SELECT '{list}"),
    ];
    for sql in texts {
        let outcome = move || {
            scan(&format!("{sql} E''"))
                .and(parse(&sql))
                .and_then(|tree| tree.deparse())
                .map_err(|error| error.kind())
        };
        let expected = outcome();
        // Each thread starts with nothing set up, and runs out one allocation later than the last.
        for allowed in 0.. {
            let outcome = outcome.clone();
            let work = move || {
                // glibc allocates when a thread's stack bounds are first asked for.
                stacker::remaining_stack();
                C_LIMIT.set(C_CALLS.get() + allowed);
                let starved = outcome();
                C_LIMIT.set(usize::MAX);
                (starved, outcome())
            };
            let (starved, afterwards) = std::thread::spawn(work).join().unwrap();
            assert_eq!(afterwards, expected);
            if starved != Err(ErrorKind::OutOfMemory) {
                assert!(starved == expected && allowed > 1, "after {allowed}: {starved:?}");
                break;
            }
        }
    }
}

#[cfg(feature = "plpgsql")]
#[test]
fn a_failed_c_allocation_in_plpgsql_is_an_error() {
    let body = "r.a := 1; IF x THEN PERFORM 1; END IF;".repeat(30);
    let sql = format!("DO $$ DECLARE r t%ROWTYPE; BEGIN {body} END $$");
    let outcome = || parse_plpgsql(&sql).map(|parsed| parsed.json().to_owned());
    let expected = outcome().unwrap();
    for allowed in 0.. {
        C_LIMIT.set(C_CALLS.get() + allowed);
        let starved = outcome().map_err(|error| error.kind());
        C_LIMIT.set(usize::MAX);
        if starved != Err(ErrorKind::OutOfMemory) {
            assert!(starved == Ok(expected) && allowed > 10, "after {allowed}: {starved:?}");
            break;
        }
    }
}
