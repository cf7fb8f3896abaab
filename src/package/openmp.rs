//! The table of an OpenMP object.
//!
//! clang's host code puts the entries of the whole program in one section, and libomptarget fails
//! on an entry that its image lacks. So each object first picks out its own, by name.

use super::Entry;
use super::host::string;

/// What `#pragma omp requires` adds, for every image.
const REQUIREMENTS: &str = ".requires";

/// Runs before the wrapper's constructor, whose priority is 101. Slots that stay zero are for no
/// runtime. They must come last, since libomptarget pairs host and device entries by position.
const SELECT: &str = r#"
@__start_llvm_offload_entries = external hidden global %entry
@__stop_llvm_offload_entries = external hidden global %entry
@.section = internal global [0 x %entry] zeroinitializer, section "llvm_offload_entries", align 8
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 100, ptr @.select, ptr null }]
declare i32 @strcmp(ptr, ptr)

define internal ptr @.take(ptr %slot, ptr %host_name, ptr %device_name) {
start:
  br label %next
next:
  %at = phi ptr [ @__start_llvm_offload_entries, %start ], [ %after, %look ], [ %after, %compare ]
  %after = getelementptr %entry, ptr %at, i64 1
  %is_end = icmp uge ptr %at, @__stop_llvm_offload_entries
  br i1 %is_end, label %done, label %look
look:
  %found = load %entry, ptr %at
  %runtime = extractvalue %entry %found, 2
  %is_openmp = icmp eq i16 %runtime, 1
  br i1 %is_openmp, label %compare, label %next
compare:
  %name = extractvalue %entry %found, 5
  %order = call i32 @strcmp(ptr %name, ptr %host_name)
  %is_ours = icmp eq i32 %order, 0
  br i1 %is_ours, label %copy, label %next
copy:
  %renamed = insertvalue %entry %found, ptr %device_name, 5
  store %entry %renamed, ptr %slot
  %free = getelementptr %entry, ptr %slot, i64 1
  ret ptr %free
done:
  ret ptr %slot
}
"#;

/// The IR that defines `@.entries`.
pub fn table(entries: &[Entry]) -> String {
    let names = entries.iter().map(|entry| (&*entry.host_name, &*entry.name));
    let (mut strings, mut calls) = (String::new(), "%slot0 = freeze ptr @.entries\n".to_owned());
    for (index, (host, device)) in names.chain([(REQUIREMENTS, REQUIREMENTS)]).enumerate() {
        strings += &string(&format!(".host{index}"), host);
        strings += &string(&format!(".device{index}"), device);
        calls += &format!(
            "%slot{} = call ptr @.take(ptr %slot{index}, ptr @.host{index}, ptr @.device{index})\n",
            index + 1
        );
    }
    let count = entries.len() + 1;
    format!(
        "@.entries = internal global [{count} x %entry] zeroinitializer
         {strings}{SELECT}define internal void @.select() {{ {calls} ret void }}"
    )
}
