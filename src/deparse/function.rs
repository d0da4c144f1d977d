//! Function calls, the SQL syntax that stands for some of them, and windows.

use super::expression::Binding;
use super::writer::{Writer, is_plain};
use crate::ast::{
    CoercionForm, Constant, FuncCall, List, Node, SqlValueFunction, SqlValueFunctionOp, WindowDef,
};
use crate::ffi::{keyword, sys};

/// The name of the function, if SQL syntax rather than a call stood for it.
fn special_name(call: FuncCall<'_>) -> Option<&str> {
    (call.funcformat() == CoercionForm::SqlSyntax).then(|| call.funcname().last_name())?
}

fn string_of(node: Node<'_>) -> Option<&str> {
    if let Some(Constant::String(text)) = node.as_constant() { Some(text) } else { None }
}

/// Whether the call is a name and positional arguments, and nothing more.
pub(super) fn has_only_arguments(call: FuncCall<'_>) -> bool {
    let has_clause =
        call.agg_filter().is_some() || call.over().is_some() || !call.agg_order().is_empty();
    let has_name = call.args().iter().any(|argument| matches!(argument, Node::NamedArgExpr(_)));
    !(has_clause || has_name || call.agg_distinct() || call.func_variadic())
}

pub(super) fn binding(call: FuncCall<'_>) -> Binding {
    match special_name(call) {
        Some("timezone") => Binding::AtTimeZone,
        Some("overlaps" | "is_normalized") => Binding::Is,
        _ => Binding::Atom,
    }
}

impl Writer {
    pub fn call(&mut self, call: FuncCall<'_>) {
        match special_name(call) {
            Some(name) => self.special_call(name, call),
            None => self.plain_call(call),
        }
    }

    fn plain_call(&mut self, call: FuncCall<'_>) {
        self.dotted(call.funcname())
            .push("(")
            .push_if(call.agg_distinct(), "DISTINCT ")
            .push_if(call.agg_star(), "*");
        self.joined(call.args().iter().enumerate(), ", ", |writer, (index, argument)| {
            writer
                .push_if(call.func_variadic() && index + 1 == call.args().len(), "VARIADIC ")
                .expression(argument);
        });
        let order_by =
            if call.agg_within_group() { ") WITHIN GROUP (ORDER BY " } else { " ORDER BY " };
        self.sort_keys(order_by, call.agg_order())
            .push(")")
            .filter_and_window(call.agg_filter(), call.over());
    }

    fn special_call(&mut self, name: &str, call: FuncCall<'_>) {
        let [first, second, third, fourth] = std::array::from_fn(|index| call.args().get(index));
        let form = second.and_then(string_of).unwrap_or_default();
        match name {
            "timezone" if second.is_none() => {
                self.operand(first, Binding::AtTimeZone).push(" AT LOCAL")
            }
            "timezone" => self
                .operand(second, Binding::AtTimeZone)
                .push(" AT TIME ZONE ")
                .operand(first, Binding::Sign),
            "overlaps" => self
                .clause("(", first)
                .clause(", ", second)
                .clause(") OVERLAPS (", third)
                .clause(", ", fourth)
                .push(")"),
            "is_normalized" => self
                .operand(first, Binding::Operator)
                .push(" IS ")
                .push(form)
                .push_if(second.is_some(), " ")
                .push("NORMALIZED"),
            "normalize" => self
                .clause("NORMALIZE(", first)
                .push_if(second.is_some(), ", ")
                .push(form)
                .push(")"),
            "extract" => {
                let is_unit = |field| {
                    matches!(field, "year" | "month" | "day" | "hour" | "minute" | "second")
                };
                let is_word =
                    |field: &&str| field.len() < 64 && is_plain(field) && keyword(field).is_none();
                match first.and_then(string_of).filter(|field| is_unit(*field) || is_word(field)) {
                    Some(field) => self.push("EXTRACT(").push(field),
                    None => self.clause("EXTRACT(", first),
                };
                self.clause(" FROM ", second).push(")")
            }
            "overlay" => {
                self.clause("OVERLAY(", first).clause(" PLACING ", second).clause(" FROM ", third);
                self.clause(" FOR ", fourth).push(")")
            }
            "position" => {
                self.push("POSITION(").restricted(second).push(" IN ").restricted(first).push(")")
            }
            "substring" => self
                .clause("SUBSTRING(", first)
                .clause(" FROM ", second)
                .clause(" FOR ", third)
                .push(")"),
            "btrim" | "ltrim" | "rtrim" => {
                self.push("TRIM(").push(match name {
                    "btrim" => "BOTH",
                    "ltrim" => "LEADING",
                    _ => "TRAILING",
                });
                match third {
                    None => self.clause(" ", second).clause(" FROM ", first).push(")"),
                    Some(_) => self.expressions(" FROM ", call.args(), ")"),
                }
            }
            "pg_collation_for" => self.clause("COLLATION FOR (", first).push(")"),
            "xmlexists" => self
                .push("XMLEXISTS(")
                .operand(first, Binding::Atom)
                .push(" PASSING ")
                .operand(second, Binding::Atom)
                .push(")"),
            "system_user" => self.push("SYSTEM_USER"),
            _ => return self.refuse(call),
        };
    }

    pub fn value_function(&mut self, function: SqlValueFunction<'_>) -> &mut Writer {
        use SqlValueFunctionOp as Op;
        self.push(match function.op() {
            Op::CurrentDate => "CURRENT_DATE",
            Op::CurrentTime | Op::CurrentTimeN => "CURRENT_TIME",
            Op::CurrentTimestamp | Op::CurrentTimestampN => "CURRENT_TIMESTAMP",
            Op::Localtime | Op::LocaltimeN => "LOCALTIME",
            Op::Localtimestamp | Op::LocaltimestampN => "LOCALTIMESTAMP",
            Op::CurrentRole => "CURRENT_ROLE",
            Op::CurrentUser => "CURRENT_USER",
            Op::User => "USER",
            Op::SessionUser => "SESSION_USER",
            Op::CurrentCatalog => "CURRENT_CATALOG",
            Op::CurrentSchema => "CURRENT_SCHEMA",
        });
        if function.typmod() < 0 {
            self
        } else {
            self.push("(").number(function.typmod()).push(")")
        }
    }

    pub fn filter_and_window(&mut self, filter: Option<Node<'_>>, over: Option<WindowDef<'_>>) {
        self.clause(" FILTER (WHERE ", filter).push_if(filter.is_some(), ")");
        match over {
            Some(window) if window.name().is_some() => _ = self.name_after(" OVER ", window.name()),
            Some(window) => self.push(" OVER ").window(window),
            None => {}
        }
    }

    pub fn window(&mut self, window: WindowDef<'_>) {
        // Each part is written with a space before it, and the first space is then taken out.
        let start = self.push("(").out.len();
        self.name_after(" ", window.refname())
            .optional_expressions(" PARTITION BY ", window.partition_clause());
        self.sort_keys(" ORDER BY ", window.order_clause()).frame(window);
        if self.out.len() > start {
            self.out.remove(start);
        }
        self.push(")");
    }

    pub fn optional_expressions(&mut self, before: &str, items: List<'_>) -> &mut Writer {
        self.list(before, items, "", |writer, item| _ = writer.expression(item))
    }

    fn frame(&mut self, window: WindowDef<'_>) {
        const WORDS: [(u32, &str); 17] = [
            (sys::FRAMEOPTION_RANGE, " RANGE"),
            (sys::FRAMEOPTION_ROWS, " ROWS"),
            (sys::FRAMEOPTION_GROUPS, " GROUPS"),
            (sys::FRAMEOPTION_BETWEEN, " BETWEEN"),
            (sys::FRAMEOPTION_START_UNBOUNDED_PRECEDING, " UNBOUNDED PRECEDING"),
            (sys::FRAMEOPTION_START_CURRENT_ROW, " CURRENT ROW"),
            (sys::FRAMEOPTION_START_OFFSET_PRECEDING, " PRECEDING"),
            (sys::FRAMEOPTION_START_OFFSET_FOLLOWING, " FOLLOWING"),
            (sys::FRAMEOPTION_BETWEEN, " AND"),
            (sys::FRAMEOPTION_END_UNBOUNDED_PRECEDING, " UNBOUNDED PRECEDING"),
            (sys::FRAMEOPTION_END_UNBOUNDED_FOLLOWING, " UNBOUNDED FOLLOWING"),
            (sys::FRAMEOPTION_END_CURRENT_ROW, " CURRENT ROW"),
            (sys::FRAMEOPTION_END_OFFSET_PRECEDING, " PRECEDING"),
            (sys::FRAMEOPTION_END_OFFSET_FOLLOWING, " FOLLOWING"),
            (sys::FRAMEOPTION_EXCLUDE_CURRENT_ROW, " EXCLUDE CURRENT ROW"),
            (sys::FRAMEOPTION_EXCLUDE_GROUP, " EXCLUDE GROUP"),
            (sys::FRAMEOPTION_EXCLUDE_TIES, " EXCLUDE TIES"),
        ];
        let mut options = window.frame_options().cast_unsigned();
        if options & sys::FRAMEOPTION_NONDEFAULT == 0 {
            return;
        } else if options & sys::FRAMEOPTION_BETWEEN == 0 {
            options &= !sys::FRAMEOPTION_END_CURRENT_ROW;
        }
        for (flag, words) in WORDS.into_iter().filter(|(flag, _)| options & flag != 0) {
            if flag & sys::FRAMEOPTION_START_OFFSET != 0 {
                self.push(" ").restricted(window.start_offset());
            } else if flag & sys::FRAMEOPTION_END_OFFSET != 0 {
                self.push(" ").restricted(window.end_offset());
            }
            self.push(words);
        }
    }
}
