//! Parameters for `tokio-postgres` and `postgres`.

use std::error::Error;

use bytes::BytesMut;
use postgres_types::{Format, IsNull, ToSql, Type, to_sql_checked};

use super::Param;

impl Param<'_> {
    /// The type to pass to `prepare_typed`. For a string it has OID 0, which leaves the type to the
    /// server.
    pub fn postgres_type(&self) -> Type {
        let unspecified =
            || Type::new("unspecified".to_owned(), 0, postgres_types::Kind::Pseudo, String::new());
        Type::from_oid(self.type_oid()).unwrap_or_else(unspecified)
    }
}

/// The value is sent as text, for the server to read as it would have read the literal.
impl ToSql for Param<'_> {
    fn to_sql(
        &self,
        ty: &Type,
        out: &mut BytesMut,
    ) -> Result<IsNull, Box<dyn Error + Sync + Send>> {
        if self.type_oid() != 0 && self.type_oid() != ty.oid() {
            return Err(format!(
                "a {} was prepared as {ty}; declare it with `postgres_type`",
                self.postgres_type()
            )
            .into());
        }
        out.extend_from_slice(self.value().as_bytes());
        Ok(IsNull::No)
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    fn encode_format(&self, _: &Type) -> Format {
        Format::Text
    }

    to_sql_checked!();
}
