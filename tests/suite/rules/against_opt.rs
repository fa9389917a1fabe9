//! The whole pass on a fixture, beside `opt` 22, and for `--profile llvm9` beside a recording of `opt` 9.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::Fixture;
use crate::support::{Folder, LATE_OPTIONS, Run, command, project};

/// Each function that does not get the same IR on both sides, with the lines that differ.
type Differences = BTreeMap<String, String>;

/// The differences that the fixture does not own up to, and its marks that are stale.
pub fn faults(fixture: &Fixture) -> Vec<String> {
    let mut flags = fixture.flags();
    let is_old = flags.contains(&["--profile", "llvm9"]);
    let from_opt9 = if is_old { differences_from_opt9(fixture) } else { Differences::new() };

    // LLVM 9 has limits that LLVM 22 lacks.
    flags.retain(|[flag, _]| *flag == "--options" || *flag == "--threshold" && !is_old);
    let mut from_opt22 =
        differences(fixture, &[&flags[..], &[["--options", LATE_OPTIONS]]].concat());
    from_opt22.extend(differences(fixture, &flags));
    [beside_marks(fixture, 22, from_opt22), beside_marks(fixture, 9, from_opt9)].concat()
}

fn beside_marks(fixture: &Fixture, version: u32, mut differences: Differences) -> Vec<String> {
    let mut faults = Vec::new();
    for function in fixture.marked_as_differing(version) {
        if differences.remove(function).is_none() {
            faults.push(format!(
                "@{function} is marked as differing from opt {version}, but does not"
            ));
        }
    }
    let unmarked = differences.iter();
    faults.extend(
        unmarked.map(|(function, how)| format!("@{function} differs from opt {version} {how}")),
    );
    faults
}

fn differences(fixture: &Fixture, flags: &[[&str; 2]]) -> Differences {
    let flags = flags.concat();
    let compare =
        |more: &[&str]| Run::of(command(["compare"]).arg(&fixture.path).args(&flags).args(more));
    let run = compare(&["--json"]);
    assert!(matches!(run.status, Some(0 | 3)), "{}: {}", fixture.name, run.stderr);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let verdicts = report["files"][0]["functions"].as_array().unwrap().iter();
    let differing =
        verdicts.filter(|it| it["agreement"] != "same-ir" && it["agreement"] != "unchanged");
    let names = differing.map(|verdict| verdict["function"].as_str().unwrap());
    let how = |name| format!("with {flags:?}:\n{}", compare(&["--diff", "-f", name]).stdout);
    names.map(|name| (name.to_owned(), how(name))).collect()
}

/// `compare` is given a stand-in for `opt` 9 that plays the recording back.
fn differences_from_opt9(fixture: &Fixture) -> Differences {
    let script = "#!/bin/sh\n\
        [ \"$1\" = --version ] && exec echo 'LLVM version 9.0.1'\n\
        cat >/dev/null && cat \"${0%/*}/result.ll\"\n";
    let folder = Folder::new().with("result.ll", recording(fixture)).with("opt", script);
    fs::set_permissions(folder.path("opt"), fs::Permissions::from_mode(0o755)).unwrap();
    let opt = folder.path("opt");
    differences(fixture, &[&fixture.flags()[..], &[["--opt", opt.to_str().unwrap()]]].concat())
}

/// What `opt` 9 made of the fixture. It is recorded anew if `LLVM9_BIN` says where that is.
fn recording(fixture: &Fixture) -> String {
    let path = project("snapshots/opt9").join(fixture.path.file_name().unwrap());
    let mut checksum = flate2::Crc::new();
    checksum.update(fixture.text.as_bytes());
    let heading =
        format!("; What opt 9 makes of the fixture with the CRC-32 {:08x}.\n", checksum.sum());
    if let Some(folder) = std::env::var_os("LLVM9_BIN") {
        fs::write(&path, heading.clone() + &by_opt9(Path::new(&folder), fixture)).unwrap();
    }
    let recording = fs::read_to_string(&path).unwrap_or_default();
    assert!(
        recording.starts_with(&heading),
        "{}.ll is new or has changed: run this test once with LLVM9_BIN set to the bin folder of LLVM 9",
        fixture.name
    );
    recording
}

fn by_opt9(folder: &Path, fixture: &Fixture) -> String {
    let mut opt = Command::new(folder.join("opt"));
    opt.args(["-passes=simplify-cfg", "-S"]).stdin(fs::File::open(&fixture.path).unwrap());
    for [_, settings] in fixture.flags().into_iter().filter(|[flag, _]| *flag != "--profile") {
        opt.args(settings.split(';').map(|setting| match setting.strip_prefix("no-") {
            Some(option) => format!("-{option}=false"),
            None => format!("-{setting}"),
        }));
    }
    Run::of(&mut opt).succeeds().stdout
}

#[test]
fn a_stale_mark_and_a_missing_one_are_both_faults() {
    let text = fs::read_to_string(project("examples/rules/speculate-block.ll")).unwrap();
    let moved = text
        .replace("; differs from opt 22:", ";")
        .replace("define i32 @example", "; differs from opt 22: no reason\ndefine i32 @example");
    let folder = Folder::new().with("moved.ll", moved);
    let faults = faults(&Fixture::at(folder.path("moved.ll")));
    assert_eq!(faults[0], "@example is marked as differing from opt 22, but does not");
    assert!(
        faults[1].starts_with("@refused_load_through_select differs from opt 22"),
        "{faults:?}"
    );
}
