//! What a caller says about the columns of a matrix.

/// Each is given by its name or its number.
#[derive(Clone, Debug, Default)]
pub(super) struct Columns {
    pub secondary: Vec<String>,
    pub cost: Option<String>,
}
