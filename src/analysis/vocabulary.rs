//! The attributes, operand bundles, intrinsics and types that the rules were written against.
//!
//! Anything else may carry a condition that no rule checks, so code that has it stays where it is.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::ir::{Attr, Attrs, Call, CallSite, Inst, Type};

/// Each keyword of LLVM 22. String attributes are left out: they never restrict a transform.
const ATTRIBUTES: &str = "align alignstack allocalign allockind allocptr allocsize alwaysinline \
    builtin byref byval captures cold convergent coro_elide_safe coro_only_destroy_when_complete \
    dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null \
    disable_sanitizer_instrumentation elementtype fn_ret_thunk_extern hot hybrid_patchable immarg \
    inalloca initializes inlinehint inreg jumptable memory minsize mustprogress naked nest noalias \
    nobuiltin nocallback nocapture nocf_check nocreateundeforpoison nodivergencesource noduplicate \
    noext nofpclass nofree noimplicitfloat noinline nomerge nonlazybind nonnull noprofile norecurse \
    noredzone noreturn nosanitize_bounds nosanitize_coverage nosync noundef nounwind \
    null_pointer_is_valid optdebug optforfuzzing optnone optsize preallocated presplitcoroutine range \
    readnone readonly returned returns_twice safestack sanitize_address sanitize_alloc_token \
    sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability \
    sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack \
    signext skipprofile speculatable speculative_load_hardening sret ssp sspreq sspstrong strictfp \
    swiftasync swifterror swiftself uwtable vscale_range willreturn writable writeonly zeroext";

const BUNDLES: &str = "align cfguardtarget clang.arc.attachedcall convergencectrl \
    deactivation-symbol deopt funclet gc-live gc-transition kcfi preallocated ptrauth";

/// Intrinsics, by the first part of their name, whose declaration says all that they demand.
const PLAIN_INTRINSICS: &str = "abs acos addressofreturnaddress allow annotation arithmetic asin \
    assume atan atan2 bitreverse bswap canonicalize ceil clear_cache clmul convert copysign cos cosh \
    ctlz ctpop cttz debugtrap donothing exp exp10 exp2 expect experimental fabs fake floor fma fmuladd \
    fptosi fptoui fptrunc frameaddress frexp fshl fshr gcread get invariant is launder ldexp llrint \
    llround load log log10 log2 loop lrint lround masked matrix maximum maximumnum maxnum memcpy \
    memmove memset minimum minimumnum minnum modf nearbyint objc objectsize pow powi prefetch \
    protected ptr ptrauth ptrmask public readcyclecounter readsteadycounter reset returnaddress rint \
    round roundeven sadd scmp sdiv set sideeffect sin sincos sincospi sinh smax smin smul sponentry \
    sqrt ssa sshl ssub stackaddress stackguard stackrestore stacksave start stepvector strip swift \
    tan tanh test thread trap trunc type uadd ubsantrap ucmp udiv umax umin umul ushl usub va_copy \
    va_end va_start var vector vp vscale write_register xray \
    aarch64 amdgcn arm bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 spv ve wasm x86 xcore";

/// Those that look at where an operand comes from: `llvm.gcroot` needs the `alloca` itself.
const PARTICULAR_INTRINSICS: &str = "adjust alloc asan call callbr codeview coro dbg eh gcroot \
    gcwrite hwasan icall init instrprof lifetime localaddress localescape localrecover pcmarker \
    preserve pseudoprobe read_register read_volatile_register reloc seh stackprotector threadlocal \
    experimental.convergence experimental.gc x86.seh";

const TARGET_TYPES: &str = "aarch64.svcount amdgcn.named.barrier dx riscv.vector.tuple spirv";

/// Whether the list has `name`, or a start of it that a dot follows.
fn lists(words: &str, name: &str) -> bool {
    let is_start =
        |word| name.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    words.split(' ').any(is_start)
}

/// Something that the rules do not know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unknown {
    /// "attribute", "operand bundle", "intrinsic" or "type".
    pub kind: &'static str,
    pub name: &'static str,
}

pub fn unknown_in(inst: &Inst) -> Option<Unknown> {
    unknown_type(inst.ty).or_else(|| unknown_in_call(inst.call()?))
}

pub fn unknown_type(ty: Type) -> Option<Unknown> {
    let name = ty.target_name().filter(|name| !lists(TARGET_TYPES, name))?;
    Some(Unknown { kind: "type", name })
}

fn unknown_in_call(call: Call) -> Option<Unknown> {
    static KEYWORDS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| ATTRIBUTES.split(' ').chain([CallSite::WRAPPED_IN_METADATA]).collect());
    let site = call.site;
    let lists_of_attrs =
        site.params.iter().copied().chain([site.result, site.attrs, call.callee_attrs()]);
    let mut attrs = lists_of_attrs.flat_map(Attrs::iter).map(Attr::name);
    let attr = attrs.find(|name| !name.starts_with('"') && !KEYWORDS.contains(name));
    // The bundles of an assumption only state attributes.
    let mut tags = call.bundles().map(|(tag, _)| tag).filter(|_| !call.is_intrinsic("assume"));
    let tag = tags.find(|tag| !BUNDLES.split(' ').any(|known| known == *tag));
    let is_known =
        |name: &&str| lists(PLAIN_INTRINSICS, name) || lists(PARTICULAR_INTRINSICS, name);
    let intrinsic = call.intrinsic().filter(|name| !is_known(name));
    [("attribute", attr), ("operand bundle", tag), ("intrinsic", intrinsic)]
        .into_iter()
        .find_map(|(kind, name)| Some(Unknown { kind, name: name? }))
}

/// Whether an argument may have to be the very value that it is, so that no phi can stand for it.
pub fn is_particular_about_operands(call: Call) -> bool {
    call.intrinsic().is_some_and(|name| lists(PARTICULAR_INTRINSICS, name))
}
