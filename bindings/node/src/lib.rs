//! The native half of the npm package. `lib/native.ts` declares these functions, and the package's
//! own code checks what users give it before it gets here.

pub mod group;
pub mod relay;
pub mod text;
