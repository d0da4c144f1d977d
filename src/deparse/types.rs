//! Type names.

use super::writer::Writer;
use crate::ast::{Constant, List, Node, TypeName};

/// The grammar's mask for each set of interval fields.
const INTERVAL_FIELDS: [(i32, &str); 14] = {
    let [month, year, day, hour, minute, second] =
        [1 << 1, 1 << 2, 1 << 3, 1 << 10, 1 << 11, 1 << 12];
    [
        (year, " year"),
        (month, " month"),
        (day, " day"),
        (hour, " hour"),
        (minute, " minute"),
        (second, " second"),
        (year | month, " year to month"),
        (day | hour, " day to hour"),
        (day | hour | minute, " day to minute"),
        (day | hour | minute | second, " day to second"),
        (hour | minute, " hour to minute"),
        (hour | minute | second, " hour to second"),
        (minute | second, " minute to second"),
        (0x7FFF, ""),
    ]
};

fn unsigned(modifiers: List<'_>, index: usize) -> Option<i32> {
    if let Constant::Integer(number @ 0..) = modifiers.get(index)?.as_constant()? {
        Some(number)
    } else {
        None
    }
}

impl Writer {
    /// The qualified name with its modifiers is always faithful. SQL's spelling is used where that
    /// is too.
    pub fn type_name(&mut self, name: Option<TypeName<'_>>) -> &mut Writer {
        let Some(name) = name else { return self };
        self.push_if(name.setof(), "SETOF ");
        let built_in =
            name.names().catalog_name().filter(|_| name.names().len() == 2 && !name.pct_type());
        if built_in.and_then(|built_in| self.sql_type(built_in, name.typmods())).is_none() {
            self.dotted(name.names()).modifiers(name.typmods()).push_if(name.pct_type(), "%TYPE");
        }
        self.joined(name.array_bounds(), "", |writer, bound| {
            match bound {
                Node::Integer(size @ 0..) => writer.push("[").number(size).push("]"),
                _ => writer.push("[]"),
            };
        })
    }

    fn modifiers(&mut self, modifiers: List<'_>) -> &mut Writer {
        self.list("(", modifiers, ")", |writer, modifier| _ = writer.expression(modifier))
    }

    fn sql_type(&mut self, name: &str, modifiers: List<'_>) -> Option<&mut Writer> {
        let has_length = modifiers.len() == 1 && unsigned(modifiers, 0).is_some();
        let (bare, sized) = (modifiers.is_empty(), modifiers.is_empty() || has_length);
        let (before, after) = match name {
            "bool" if bare => ("boolean", ""),
            "int2" if bare => ("smallint", ""),
            "int4" if bare => ("int", ""),
            "int8" if bare => ("bigint", ""),
            "float4" if bare => ("real", ""),
            "float8" if bare => ("double precision", ""),
            "json" | "interval" if bare => (name, ""),
            "numeric" => (name, ""),
            "bit" if !bare => (name, ""),
            "varbit" => ("bit varying", ""),
            "bpchar" if has_length => ("char", ""),
            "varchar" | "time" | "timestamp" if sized => (name, ""),
            "timetz" | "timestamptz" if sized => (name.trim_end_matches("tz"), " with time zone"),
            "interval" => return self.interval(modifiers),
            _ => return None,
        };
        Some(self.push(before).modifiers(modifiers).push(after))
    }

    fn interval(&mut self, modifiers: List<'_>) -> Option<&mut Writer> {
        let mask = unsigned(modifiers, 0)?;
        let (_, fields) = INTERVAL_FIELDS.into_iter().find(|&(known, _)| known == mask)?;
        match (modifiers.len(), unsigned(modifiers, 1)) {
            (1, _) if !fields.is_empty() => Some(self.push("interval").push(fields)),
            (2, Some(precision)) if fields.is_empty() || fields.ends_with("second") => {
                Some(self.push("interval").push(fields).push("(").number(precision).push(")"))
            }
            _ => None,
        }
    }
}
