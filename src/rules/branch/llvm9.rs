//! What LLVM 9 did otherwise. A rule that is not redefined here was as it is today.

pub use super::*;

pub const DIALECT_22: Dialect = Dialect {
    merging: Merging {
        guards_against_poison: true,
        spares_predictable_branches: true,
        weighs_selects_by_route: false,
        prices_copies: true,
        copies_any_code: true,
        copies_lose_location: true,
    },
    threading: Threading {
        learns_from_branches: true,
        shares_copies: true,
        follows_liveness: true,
        counts_only_real_code: true,
        spares_loop_headers: true,
    },
};

pub const DIALECT_9: Dialect = Dialect {
    merging: Merging {
        guards_against_poison: false,
        spares_predictable_branches: false,
        weighs_selects_by_route: true,
        prices_copies: false,
        copies_any_code: false,
        copies_lose_location: false,
    },
    threading: Threading {
        learns_from_branches: false,
        shares_copies: false,
        follows_liveness: false,
        counts_only_real_code: false,
        spares_loop_headers: false,
    },
};
