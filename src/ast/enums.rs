//! Our own copies of the tree's enums, which only ever gain variants.

use super::raw::FromField;
use crate::ffi::sys;

macro_rules! enums {
    ($($name:ident = $c_name:ident {
        $first:ident = $c_first:ident,
        $($variant:ident = $c_variant:ident,)*
    })*) => {$(
        #[doc = concat!("PostgreSQL's `", stringify!($c_name), "`.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            #[doc = concat!("`", stringify!($c_first), "`")]
            $first,
            $(#[doc = concat!("`", stringify!($c_variant), "`")] $variant,)*
        }

        impl $name {
            pub(super) const C_NAMES: &[(u32, &str)] = &[
                (sys::$c_first, stringify!($c_first)),
                $((sys::$c_variant, stringify!($c_variant)),)*
            ];
        }

        impl FromField<'_, sys::$c_name> for $name {
            #[inline]
            unsafe fn from_field(value: sys::$c_name) -> $name {
                match value {
                    $(sys::$c_variant => $name::$variant,)*
                    _ => $name::$first,
                }
            }
        }
    )*};
}

include!("generated/enums.rs");
