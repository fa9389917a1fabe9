//! What must agree around two bodies before they can be compared: signatures, targets and globals.

use rustc_hash::FxHashSet;

use super::Cause;
use super::claims::unsupported;
use crate::ir::{Constant, Function, GlobalKind, Type, Value};

pub fn check([source, target]: [&Function; 2]) -> Result<(), Cause> {
    if layout(source) != layout(target) {
        return Err(Cause::Differs("the data layouts".into()));
    }
    check_signatures([source, target])?;
    if std::ptr::eq(source.facts(), target.facts()) {
        return Ok(());
    }
    let operands =
        target.blocks().flat_map(|it| target.insts(it)).flat_map(|it| &target[it].operands);
    let (mut pending, mut seen) = (operands.copied().collect::<Vec<_>>(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        match value.as_const().filter(|_| seen.insert(value)) {
            Some(Constant::Aggregate { parts, .. } | Constant::Expression { parts, .. }) => {
                pending.extend(parts)
            }
            Some(Constant::BlockAddress { .. }) => return Err(Cause::Unmodelled("`blockaddress`")),
            Some(Constant::Global(new)) => {
                let contents = target.initializer(new).or_else(|| target.facts().aliasee(new));
                pending.extend(contents);
                let Some(old) = source.facts().global(&new.name).and_then(Value::as_global) else {
                    continue;
                };
                let are_functions =
                    [old, new].iter().all(|it| matches!(it.kind, GlobalKind::Function { .. }));
                let was = source.initializer(old).or_else(|| source.facts().aliasee(old));
                let is_same = old.kind == new.kind
                    && old.keywords == new.keywords
                    && spelled(was) == spelled(contents);
                if !are_functions && !is_same {
                    return Err(Cause::Differs(format!("the definitions of @{}", new.name)));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn layout(f: &Function) -> Option<&str> {
    let mut heading = f.facts().text()[..f.facts().functions_span().start].lines().take(8);
    heading.find(|line| line.starts_with("target datalayout"))
}

/// Constants that name functions are equal only if the functions' attributes are.
fn spelled(value: Option<Value>) -> Option<String> {
    Some(value?.as_const()?.to_string())
}

pub fn have_same_type([source, target]: [&Function; 2]) -> bool {
    let ty = |f: &Function| match &f.global().kind {
        GlobalKind::Function { ty, .. } => Some(ty),
        _ => None,
    };
    ty(source) == ty(target)
}

fn check_signatures(f: [&Function; 2]) -> Result<(), Cause> {
    let [old, new] = f.map(Function::global);
    let convention = |f: &Function| {
        let keywords = f.global().keywords.iter();
        keywords
            .filter(|it| {
                it.name().contains("cc") || it.name().contains('_') && it.name().ends_with("kernel")
            })
            .collect::<Vec<_>>()
    };
    if !have_same_type(f) || convention(f[0]) != convention(f[1]) {
        return Err(Cause::Differs("the signatures".into()));
    }
    if let [Some(old), Some(new)] = f.map(|f| spelled(f.personality()))
        && old != new
    {
        return Err(Cause::Differs("the personalities".into()));
    }
    let result =
        if let GlobalKind::Function { ty, .. } = &old.kind { ty.result } else { Type::Void };
    let mut arguments = f[0].arguments().iter().zip(f[1].arguments());
    let claim = unsupported([&[old.attrs()], &[new.attrs()]], Type::Void)
        .or_else(|| unsupported([&[old.result_attrs()], &[new.result_attrs()]], result))
        .or_else(|| {
            arguments.find_map(|(old, new)| unsupported([&[old.attrs], &[new.attrs]], old.ty))
        });
    claim.map_or(Ok(()), |claim| Err(Cause::NewClaim(claim)))
}
