// rustc gives both arms of an `if` and every `?` blocks of their own. Many are empty once `sroa`
// has run, and SimplifyCFG bypasses them.
//
//   cfglens draw examples/rust/collatz.rs -f '*steps' --prepare sroa

pub fn steps(mut n: u32) -> Option<u32> {
    let mut count = 0;
    while n > 1 {
        n = if n & 1 == 0 { n >> 1 } else { n.checked_mul(3)?.checked_add(1)? };
        count += 1;
    }
    Some(count)
}
