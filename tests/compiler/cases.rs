//! Runs each file of `tests/cases/` at -O0 and -O3, as its comments say. CONTRIBUTING.md has the format.

use std::path::Path;

use libtest_mimic::{Failed, Trial};
use ptx_sim::launch::Launch;
use regex::Regex;

use crate::support::{feed, ir_files, llptx, text};

/// Parts the cases of one file.
const DIVIDER: &str = "\n; ---\n";

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for file in ir_files("tests/cases") {
        let contents = std::fs::read_to_string(&file).unwrap();
        let mut line = 1;
        for case in contents.split(DIVIDER) {
            let (name, owned) =
                (format!("cases::{}:{line}", file.file_stem().unwrap().display()), case.to_owned());
            let folder = file.parent().unwrap().to_owned();
            trials.push(Trial::test(name, move || {
                ["-O0", "-O3"].into_iter().try_for_each(|level| run(&owned, level, &folder))
            }));
            line += case.lines().count() + 1 + usize::from(case.ends_with('\n'));
        }
    }
    trials
}

fn run(case: &str, level: &str, folder: &Path) -> Result<(), Failed> {
    let directive = |key: &str| -> Vec<&str> {
        case.lines()
            .filter_map(|line| line.strip_prefix("; ")?.strip_prefix(key)?.strip_prefix(": "))
            .collect()
    };
    let flags = directive("flags").join(" ");
    let output = feed(
        llptx()
            .current_dir(folder)
            .args(["-", "--verify=on", level])
            .args((!flags.contains("--arch")).then_some("--arch=sm_80"))
            .args(flags.split_whitespace()),
        case.as_bytes(),
    );
    let (ptx, messages) = (text(&output.stdout), text(&output.stderr));
    let fail = |problem: String| Err(format!("at {level}: {problem}\n{messages}\n{ptx}").into());

    let (errors, warnings) = (directive("error"), directive("warning"));
    if output.status.code() != Some(i32::from(!errors.is_empty()))
        || messages.contains("ptxas rejected")
    {
        return fail(output.status.to_string());
    }
    if let Some(missing) =
        errors.iter().chain(&warnings).find(|expected| !messages.contains(**expected))
    {
        return fail(format!("the messages lack `{missing}`"));
    }
    if errors.is_empty()
        && warnings.is_empty()
        && messages.lines().any(|line| !line.contains("Stack size for entry"))
    {
        return fail("there is a warning".into());
    }
    let patterns = [(directive("has"), true), (directive("lacks"), false)];
    for (pattern, is_wanted) in patterns
        .iter()
        .flat_map(|(list, is_wanted)| list.iter().map(move |pattern| (pattern, *is_wanted)))
    {
        if Regex::new(pattern)?.is_match(&ptx) != is_wanted {
            return fail(format!(
                "the PTX {} `{pattern}`",
                if is_wanted { "lacks" } else { "has" }
            ));
        }
    }
    if !case.lines().any(|line| line.starts_with(";> ")) {
        let asserts = !errors.is_empty()
            || !warnings.is_empty()
            || patterns.iter().any(|(list, _)| !list.is_empty());
        return if asserts { Ok(()) } else { fail("the case expects nothing".into()) };
    }
    Launch::from_comments(case, ";> ")?.run(&ptx).map(drop).or_else(|error| fail(error.to_string()))
}
