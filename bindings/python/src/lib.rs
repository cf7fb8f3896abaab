//! `llptx._native`: the part of the Python package that is not Python. `_native.pyi` has its types.

#![cfg(feature = "extension")]

// This file exports libNVVM's functions too, for `use_in_numba`.
extern crate nvvm;

#[pyo3::pymodule(name = "_native")]
mod native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use llptx::{Entry, EntryKind, Input, Toolkit};
    use pyo3::prelude::*;
    use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

    /// A name and the bytes.
    type Source = (PyBackedStr, PyBackedBytes);

    fn borrow((name, bytes): &Source) -> Input<'_> {
        Input::new(&**name, &**bytes)
    }

    /// Does `work` without the GIL, and raises its error as the package's exception.
    fn released<T: Send>(
        py: Python,
        work: impl FnOnce() -> Result<T, llptx::Error> + Send,
    ) -> PyResult<T> {
        py.detach(|| llptx::protected(work)).or_else(|error| {
            let json = serde_json::to_string(&error.diagnostics).expect("plain data");
            let raised = py
                .import("llptx._errors")?
                .call_method1("from_native", (error.to_string(), json))?;
            Err(PyErr::from_value(raised))
        })
    }

    /// Workers load this file into an interpreter, whose symbols it needs.
    fn worker_host(py: Python) -> PyResult<Vec<OsString>> {
        let python: Option<OsString> = py.import("sys")?.getattr("executable")?.extract()?;
        Ok(vec![python.unwrap_or_default(), "-c".into(), "".into()])
    }

    #[pyclass(frozen, module = "llptx._native")]
    struct Compiler(llptx::Compiler);

    #[pyclass(frozen, module = "llptx._native")]
    struct Options(llptx::Options);

    /// Device code that is read once, and linked into any compile that needs it.
    #[pyclass(frozen, module = "llptx")]
    struct Library(llptx::Library);

    /// Stops, from any thread, the compiles that were given it.
    #[pyclass(frozen, module = "llptx")]
    struct Cancellation(llptx::Cancellation);

    #[pyclass(frozen, module = "llptx._native")]
    struct Output(llptx::Output);

    #[pymethods]
    impl Compiler {
        #[new]
        fn new(py: Python, ptxas: Option<PathBuf>, libdevice: Option<PathBuf>) -> PyResult<Self> {
            let toolkit = released(py, || Toolkit::at(ptxas, libdevice))?;
            Ok(Self(llptx::Compiler::with_toolkit(toolkit).with_worker_host(worker_host(py)?)))
        }

        fn options(&self, py: Python, words: Vec<OsString>) -> PyResult<Options> {
            released(py, || self.0.options(words).map(Options))
        }

        fn library(&self, py: Python, source: Source, options: &Options) -> PyResult<Library> {
            released(py, || self.0.library_for(&borrow(&source), &options.0).map(Library))
        }

        fn compile(&self, py: Python, sources: Vec<Source>, options: &Options) -> PyResult<Output> {
            let inputs: Vec<_> = sources.iter().map(borrow).collect();
            released(py, || self.0.compile(&inputs, &options.0).map(Output))
        }

        fn verify(&self, py: Python, ptx: Source, options: &Options) -> PyResult<Output> {
            released(py, || self.0.verify(&borrow(&ptx), &options.0).map(Output))
        }

        /// `sized` holds the variables, the constants and the managed variables.
        fn wrap(
            &self,
            py: Python,
            image: Source,
            kernels: Vec<String>,
            sized: [Vec<(String, u64)>; 3],
            options: &Options,
        ) -> PyResult<Output> {
            let mut entries: Vec<_> =
                kernels.into_iter().map(|it| Entry::new(it, EntryKind::Kernel)).collect();
            let kinds = [EntryKind::Variable, EntryKind::Constant, EntryKind::Managed];
            for (list, kind) in sized.into_iter().zip(kinds) {
                entries.extend(list.into_iter().map(|(name, size)| Entry::new(name, kind(size))));
            }
            released(py, || self.0.wrap(&borrow(&image), &entries, &options.0).map(Output))
        }
    }

    #[pymethods]
    impl Options {
        /// A copy with what words cannot name.
        fn with_objects(
            &self,
            libraries: Vec<PyRef<Library>>,
            cancellation: Option<&Cancellation>,
        ) -> Self {
            let mut options = self.0.clone().cancellation(cancellation.map(|it| it.0.clone()));
            options.libraries.extend(libraries.iter().map(|library| library.0.clone()));
            Self(options)
        }
    }

    #[pymethods]
    impl Cancellation {
        #[new]
        fn new() -> Self {
            Self(llptx::Cancellation::new())
        }

        /// Running compiles fail within milliseconds, and later ones at once.
        fn cancel(&self) {
            self.0.cancel();
        }
    }

    #[pymethods]
    impl Output {
        fn ptx(&self) -> &str {
            self.0.ptx()
        }

        fn data(&self) -> &[u8] {
            self.0.bytes()
        }

        fn json(&self) -> String {
            self.0.to_json()
        }

        fn cached(&self) -> bool {
            self.0.cached
        }

        fn table(&self) -> String {
            llptx::Resources::table(&self.0.resources)
        }
    }

    #[pyfunction]
    fn version() -> &'static str {
        env!("CARGO_PKG_VERSION")
    }

    /// Runs the command, and returns its exit status.
    #[pyfunction]
    fn run(py: Python, words: Vec<OsString>) -> PyResult<u8> {
        let host = worker_host(py)?;
        Ok(py.detach(|| llptx::cli::run_with(words.into_iter(), |it| it.with_worker_host(host))))
    }
}
