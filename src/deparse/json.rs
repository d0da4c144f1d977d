//! The SQL/JSON functions and JSON_TABLE.

use super::expression::Binding;
use super::writer::Writer;
use crate::ast::{
    JsonAggConstructor, JsonBehavior, JsonBehaviorType, JsonEncoding, JsonExprOp, JsonFormat,
    JsonFormatType, JsonFuncExpr, JsonOutput, JsonQuotes, JsonTable, JsonTableColumnType,
    JsonTablePathSpec, JsonValueExpr, JsonValueType, JsonWrapper, List, Node,
};
use crate::stack;

impl Writer {
    pub fn json(&mut self, node: Node<'_>) {
        match node {
            Node::JsonValueExpr(value) => self.json_value(Some(value)),
            Node::JsonKeyValue(pair) => {
                self.restricted(pair.key()).push(" : ").json_value(pair.value())
            }
            Node::JsonArgument(argument) => {
                self.json_value(argument.val()).name_after(" AS ", argument.name())
            }
            Node::JsonIsPredicate(test) => {
                self.operand(test.expr(), Binding::Operator).push(match test.item_type() {
                    JsonValueType::Any => " IS JSON",
                    JsonValueType::Object => " IS JSON OBJECT",
                    JsonValueType::Array => " IS JSON ARRAY",
                    JsonValueType::Scalar => " IS JSON SCALAR",
                });
                self.push_if(test.unique_keys(), " WITH UNIQUE KEYS")
            }
            Node::JsonObjectConstructor(object) => {
                self.expressions("JSON_OBJECT(", object.exprs(), "")
                    .object_options(object.absent_on_null(), object.unique());
                self.json_output(object.output()).push(")")
            }
            Node::JsonArrayConstructor(array) => {
                self.expressions("JSON_ARRAY(", array.exprs(), "")
                    .push_if(!array.absent_on_null(), " NULL ON NULL");
                // Alone, a subquery would be read as the source of all the elements.
                let only = array.exprs().get(0).filter(|_| array.exprs().len() == 1);
                if matches!(only.and_then(|only| only.children().next()), Some(Node::SubLink(_)))
                    && array.absent_on_null()
                {
                    self.push(" ABSENT ON NULL");
                }
                self.json_output(array.output()).push(")")
            }
            Node::JsonArrayQueryConstructor(array) => self
                .push("JSON_ARRAY(")
                .query(array.query())
                .json_format(array.format())
                .json_output(array.output())
                .push(")"),
            Node::JsonObjectAgg(aggregate) => {
                self.clause("JSON_OBJECTAGG(", aggregate.arg().map(Node::from));
                self.object_options(aggregate.absent_on_null(), aggregate.unique())
                    .json_aggregate(aggregate.constructor())
            }
            Node::JsonArrayAgg(aggregate) => {
                self.push("JSON_ARRAYAGG(").json_value(aggregate.arg());
                aggregate
                    .constructor()
                    .into_iter()
                    .for_each(|common| _ = self.sort_keys(" ORDER BY ", common.agg_order()));
                self.push_if(!aggregate.absent_on_null(), " NULL ON NULL")
                    .json_aggregate(aggregate.constructor())
            }
            Node::JsonParseExpr(parse) => self
                .push("JSON(")
                .json_value(parse.expr())
                .object_options(false, parse.unique_keys())
                .push(")"),
            Node::JsonScalarExpr(scalar) => self.clause("JSON_SCALAR(", scalar.expr()).push(")"),
            Node::JsonSerializeExpr(serialize) => self
                .push("JSON_SERIALIZE(")
                .json_value(serialize.expr())
                .json_output(serialize.output())
                .push(")"),
            Node::JsonFuncExpr(function) => self.json_query(function),
            other => return self.refuse(other),
        };
    }

    fn json_value(&mut self, value: Option<JsonValueExpr<'_>>) -> &mut Writer {
        let Some(value) = value else { return self };
        self.restricted(value.raw_expr()).json_format(value.format())
    }

    fn json_format(&mut self, format: Option<JsonFormat<'_>>) -> &mut Writer {
        let Some(format) = format.filter(|format| format.format_type() != JsonFormatType::Default)
        else {
            return self;
        };
        self.push(" FORMAT JSON").push(match format.encoding() {
            JsonEncoding::Default => "",
            JsonEncoding::Utf8 => " ENCODING utf8",
            JsonEncoding::Utf16 => " ENCODING utf16",
            JsonEncoding::Utf32 => " ENCODING utf32",
        })
    }

    fn json_output(&mut self, output: Option<JsonOutput<'_>>) -> &mut Writer {
        let Some(output) = output else { return self };
        let space = if self.out.ends_with('(') { "" } else { " " };
        self.push(space).push("RETURNING ").type_name(output.type_name());
        self.json_format(output.returning().and_then(|returning| returning.format()))
    }

    fn object_options(&mut self, absent_on_null: bool, unique: bool) -> &mut Writer {
        self.push_if(absent_on_null, " ABSENT ON NULL").push_if(unique, " WITH UNIQUE KEYS")
    }

    fn json_aggregate(&mut self, common: Option<JsonAggConstructor<'_>>) -> &mut Writer {
        let Some(common) = common else { return self };
        self.json_output(common.output())
            .push(")")
            .filter_and_window(common.agg_filter(), common.over());
        self
    }

    fn json_query(&mut self, function: JsonFuncExpr<'_>) -> &mut Writer {
        self.push(match function.op() {
            JsonExprOp::Exists => "JSON_EXISTS(",
            JsonExprOp::Value => "JSON_VALUE(",
            _ => "JSON_QUERY(",
        });
        self.json_value(function.context_item()).push(", ").restricted(function.pathspec());
        self.optional_expressions(" PASSING ", function.passing()).json_output(function.output());
        self.json_wrapping(function.wrapper(), function.quotes());
        self.json_behavior(function.on_empty(), " ON EMPTY")
            .json_behavior(function.on_error(), " ON ERROR")
            .push(")")
    }

    fn json_wrapping(&mut self, wrapper: JsonWrapper, quotes: JsonQuotes) -> &mut Writer {
        self.push(match wrapper {
            JsonWrapper::Unspec => "",
            JsonWrapper::None => " WITHOUT WRAPPER",
            JsonWrapper::Conditional => " WITH CONDITIONAL WRAPPER",
            JsonWrapper::Unconditional => " WITH UNCONDITIONAL WRAPPER",
        });
        self.push_if(quotes == JsonQuotes::Keep, " KEEP QUOTES")
            .push_if(quotes == JsonQuotes::Omit, " OMIT QUOTES")
    }

    fn json_behavior(&mut self, behavior: Option<JsonBehavior<'_>>, event: &str) -> &mut Writer {
        let Some(behavior) = behavior else { return self };
        self.push(match behavior.btype() {
            JsonBehaviorType::Null => " NULL",
            JsonBehaviorType::Error => " ERROR",
            JsonBehaviorType::True => " TRUE",
            JsonBehaviorType::False => " FALSE",
            JsonBehaviorType::Unknown => " UNKNOWN",
            JsonBehaviorType::Empty | JsonBehaviorType::EmptyArray => " EMPTY ARRAY",
            JsonBehaviorType::EmptyObject => " EMPTY OBJECT",
            JsonBehaviorType::Default => " DEFAULT ",
        });
        self.restricted(behavior.expr()).push(event)
    }

    pub fn json_table(&mut self, table: JsonTable<'_>) {
        self.push_if(table.lateral(), "LATERAL ")
            .push("JSON_TABLE(")
            .json_value(table.context_item());
        self.json_path(", ", table.pathspec()).optional_expressions(" PASSING ", table.passing());
        self.json_columns(table.columns())
            .json_behavior(table.on_error(), " ON ERROR")
            .push(")")
            .alias(table.alias());
    }

    fn json_path(&mut self, before: &str, path: Option<JsonTablePathSpec<'_>>) -> &mut Writer {
        let Some(path) = path else { return self };
        self.clause(before, path.string()).name_after(" AS ", path.name())
    }

    fn json_columns(&mut self, columns: List<'_>) -> &mut Writer {
        self.list(" COLUMNS (", columns, ")", |writer, node| {
            let Node::JsonTableColumn(column) = node else { return writer.refuse(node) };
            match column.coltype() {
                JsonTableColumnType::ForOrdinality => {
                    _ = writer.name(column.name()).push(" FOR ORDINALITY")
                }
                JsonTableColumnType::Nested => {
                    stack::recurse(|| {
                        _ = writer
                            .json_path("NESTED PATH ", column.pathspec())
                            .json_columns(column.columns())
                    });
                }
                kind => {
                    let exists = kind == JsonTableColumnType::Exists;
                    writer
                        .name(column.name())
                        .push(" ")
                        .type_name(column.type_name())
                        .json_format(column.format());
                    writer.push_if(exists, " EXISTS").json_path(" PATH ", column.pathspec());
                    if !exists {
                        writer.json_wrapping(column.wrapper(), column.quotes());
                    }
                    writer
                        .json_behavior(column.on_empty(), " ON EMPTY")
                        .json_behavior(column.on_error(), " ON ERROR");
                }
            }
        })
    }
}
