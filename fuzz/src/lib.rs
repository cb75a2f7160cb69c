//! What the fuzz targets share with the tests.

#[path = "../../tests/common/mod.rs"]
pub mod common;
#[path = "../../tests/common/frame.rs"]
pub mod frame;
#[path = "../../tests/common/model/mod.rs"]
pub mod model;
#[path = "../../tests/common/simulated.rs"]
pub mod simulated;

#[path = "../../tests/common/spoilt/mod.rs"]
pub mod spoilt;
