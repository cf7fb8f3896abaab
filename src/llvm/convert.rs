//! Conversions at the C boundary, and the macros that apply them.

use std::ffi::c_char;

pub trait ToC<C> {
    fn to_c(self) -> C;
}

pub trait FromC<C> {
    /// # Safety
    /// `raw` is of the LLVM class that `Self` stands for, and lives as long as `Self` says.
    unsafe fn from_c(raw: C) -> Self;
}

macro_rules! unchanged {
    ($($ty:ty),*) => {$(
        impl ToC<$ty> for $ty {
            fn to_c(self) -> $ty {
                self
            }
        }
        impl FromC<$ty> for $ty {
            unsafe fn from_c(raw: $ty) -> $ty {
                raw
            }
        }
    )*};
}
unchanged!((), bool, u32, u64, i64, usize);

impl ToC<i32> for bool {
    fn to_c(self) -> i32 {
        self.into()
    }
}

impl FromC<i32> for bool {
    unsafe fn from_c(raw: i32) -> bool {
        raw != 0
    }
}

impl FromC<i32> for u32 {
    unsafe fn from_c(raw: i32) -> u32 {
        raw.cast_unsigned()
    }
}

impl<T> ToC<*mut T> for *mut T {
    fn to_c(self) -> *mut T {
        self
    }
}

impl<T> ToC<*const T> for *const T {
    fn to_c(self) -> *const T {
        self
    }
}

impl ToC<*const c_char> for &std::ffi::CStr {
    fn to_c(self) -> *const c_char {
        self.as_ptr()
    }
}

impl ToC<*const c_char> for &[u8] {
    fn to_c(self) -> *const c_char {
        self.as_ptr().cast()
    }
}

/// Borrows the bytes that a C function returns together with their length.
///
/// # Safety
/// `get` returns null, or that many bytes which live for `'a`.
pub unsafe fn borrowed<'a>(get: impl FnOnce(&mut usize) -> *const c_char) -> &'a [u8] {
    let mut size = 0;
    let data = get(&mut size);
    // SAFETY: the caller's promise.
    if data.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(data.cast(), size) } }
}

/// Calls a C function, converting its arguments and its result.
macro_rules! ffi {
    ($function:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: handles are alive, and their types prove the classes that LLVM casts them to.
        unsafe {
            $crate::llvm::convert::FromC::from_c(
                $function($($crate::llvm::convert::ToC::to_c($argument)),*)
            )
        }
    };
}

/// Defines methods that only pass `self` and their arguments to a C function.
macro_rules! methods {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)? = $function:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(self $(, $argument: $ty)*) $(-> $result)? {
            ffi!($function(self $(, $argument)*))
        }
    )*};
}

/// Defines a copyable, non-null handle. With a parent, it has the parent's methods too.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ty) $(: $parent:ident)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name<'c>(std::ptr::NonNull<$raw>, std::marker::PhantomData<&'c ()>);

        impl $crate::llvm::convert::ToC<*mut $raw> for $name<'_> {
            fn to_c(self) -> *mut $raw {
                self.0.as_ptr()
            }
        }

        /// LLVM only reads the arrays that it is given, except where it is asked to fill one.
        impl $crate::llvm::convert::ToC<*mut *mut $raw> for &[$name<'_>] {
            fn to_c(self) -> *mut *mut $raw {
                self.as_ptr().cast_mut().cast()
            }
        }

        impl $crate::llvm::convert::FromC<*mut $raw> for Option<$name<'_>> {
            unsafe fn from_c(raw: *mut $raw) -> Self {
                std::ptr::NonNull::new(raw).map(|raw| $name(raw, std::marker::PhantomData))
            }
        }

        impl $crate::llvm::convert::FromC<*mut $raw> for $name<'_> {
            unsafe fn from_c(raw: *mut $raw) -> Self {
                Self(std::ptr::NonNull::new(raw).expect("a handle"), std::marker::PhantomData)
            }
        }

        $(impl<'c> std::ops::Deref for $name<'c> {
            type Target = $parent<'c>;

            fn deref(&self) -> &$parent<'c> {
                // SAFETY: both wrap the same pointer, and LLVM's class derives from the parent's.
                unsafe { &*std::ptr::from_ref(self).cast() }
            }
        })?
    };
}

/// Defines an enum that mirrors part of a C one; `_ => X` names the variant for the rest.
macro_rules! mirror {
    ($(#[$doc:meta])* $name:ident($c:ident) { $($variant:ident = $raw:ident,)* $(_ => $rest:ident,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant,)* $($rest)? }

        impl $crate::llvm::convert::FromC<$c> for $name {
            unsafe fn from_c(raw: $c) -> Self {
                match raw { $($c::$raw => Self::$variant,)* $(_ => Self::$rest)? }
            }
        }

        impl $crate::llvm::convert::ToC<$c> for $name {
            fn to_c(self) -> $c {
                match self {
                    $(Self::$variant => $c::$raw,)*
                    $(Self::$rest => unreachable!("only read from LLVM"),)?
                }
            }
        }
    };
}

/// Walks one of LLVM's lists. The next item is read first, so the current one may be erased.
pub fn walk<T: Copy>(first: Option<T>, next: impl Fn(T) -> Option<T>) -> impl Iterator<Item = T> {
    std::iter::successors(first, move |&item| next(item))
}

/// Takes over a string that LLVM allocated.
pub struct Message(pub String);

impl FromC<*mut c_char> for Message {
    unsafe fn from_c(raw: *mut c_char) -> Self {
        // SAFETY: LLVM's messages end in NUL, and are ours to free.
        unsafe {
            let text = std::ffi::CStr::from_ptr(raw).to_string_lossy().into_owned();
            llvm_sys::core::LLVMDisposeMessage(raw);
            Self(text)
        }
    }
}
