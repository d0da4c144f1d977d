//! `Expr`, and the common edits that put one into a tree.

use std::fmt;

use super::{Edits, refuse};
use crate::ast::build::Slot;
use crate::ast::kinds::{holds_only_constants, takes_any_expression};
use crate::ast::place::Spot;
use crate::ast::raw::{Raw, Value};
use crate::ast::{LimitOption, Node, SetOperation};
use crate::ffi::sys;
use crate::{Error, Place, Tree};

/// An expression to put into a [`Tree`]. `Display` gives its SQL, which is what [`Edits`] take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr(String);

impl Expr {
    /// The parameter `$number`.
    pub fn param(number: u16) -> Expr {
        Expr(format!("${number}"))
    }

    /// An integer literal.
    pub fn integer(value: i64) -> Expr {
        Expr::sql(value.to_string())
    }

    /// A string literal with this value.
    pub fn string(value: &str) -> Expr {
        Expr::sql(format!("'{}'", value.replace('\'', "''")))
    }

    /// The column with exactly this name. Its SQL also serves wherever else a name can stand.
    pub fn column(name: &str) -> Expr {
        Expr(crate::deparse::name_text(name))
    }

    /// Any one expression, as SQL with standard-conforming strings. The edit that uses it parses
    /// it.
    pub fn sql(text: impl Into<String>) -> Expr {
        Expr(text.into())
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Each of these is one call of [`Tree::edit`], and so happens whole or not at all.
impl Tree {
    /// Offers each expression to `replacement`, outermost first, and puts what it returns in its
    /// place. Returns the number replaced.
    ///
    /// Only places where the grammar takes any expression are offered, so a type modifier, say, is
    /// not. `DEFAULT` is an expression.
    ///
    /// ```
    /// use pg_parameterize::{Expr, ast::Node, parse};
    ///
    /// let mut tree = parse("select name::varchar(8) from users where id = 7")?;
    /// tree.replace_expressions(|node| matches!(node, Node::AConst(_)).then(|| Expr::param(1)))?;
    /// assert_eq!(tree.deparse()?, "SELECT name::varchar(8) FROM users WHERE id = $1");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn replace_expressions(
        &mut self,
        mut replacement: impl FnMut(Node<'_>) -> Option<Expr>,
    ) -> Result<usize, Error> {
        self.edit(|tree, edits| {
            let (mut pending, mut count) = (Vec::new(), 0);
            tree.root().into_iter().for_each(|root| queue_children(root, None, &mut pending));
            while let Some((raw, slot)) = pending.pop() {
                let node = raw.node();
                let is_star = matches!(node, Node::ColumnRef(_)) && node.name().is_none();
                let is_offered =
                    node.is_expression() && !is_star && slot.is_some_and(takes_any_expression);
                if let Some(new) = is_offered.then(|| replacement(node)).flatten() {
                    edits.put(node.into(), edits.expression(&new)?);
                    count += 1;
                } else if !holds_only_constants(node) && !raw.repeats_source() {
                    queue_children(raw, slot, &mut pending);
                }
            }
            Ok(count)
        })
    }

    /// Adds `AND condition` to the WHERE of the SELECT, UPDATE or DELETE at index `statement`.
    ///
    /// ```
    /// use pg_parameterize::{Expr, parse};
    ///
    /// let mut tree = parse("delete from jobs where done or failed")?;
    /// tree.add_condition(0, &Expr::sql("tenant = $1"))?;
    /// assert_eq!(tree.deparse()?, "DELETE FROM jobs WHERE (done OR failed) AND tenant = $1");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn add_condition(&mut self, statement: usize, condition: &Expr) -> Result<(), Error> {
        self.edit(|tree, edits| {
            let query = statement_at(tree, statement)?;
            let existing = match query {
                Node::SelectStmt(select)
                    if select.op() == SetOperation::None && select.values_lists().is_empty() =>
                {
                    select.where_clause()
                }
                Node::UpdateStmt(update) => update.where_clause(),
                Node::DeleteStmt(delete) => delete.where_clause(),
                _ => {
                    return Err(refuse(
                        "only a plain SELECT, an UPDATE or a DELETE has a WHERE to add to",
                    ));
                }
            };
            let mut combined = edits.expression(condition)?;
            if let Some(existing) = existing {
                let builder = edits.builder;
                let both = Value::Child(builder.list(&[existing.raw(), Some(combined)])?);
                let and = Value::Number(sys::AND_EXPR.into());
                let joined = builder.node(sys::T_BoolExpr, &[("boolop", and), ("args", both)])?;
                combined = super::settle::settle(builder, joined, joined)?;
            }
            edits.put(Place::field(query, "where_clause"), combined);
            Ok(())
        })
    }

    /// Gives the SELECT or VALUES at index `statement` this LIMIT, in place of any LIMIT or FETCH
    /// FIRST.
    ///
    /// ```
    /// use pg_parameterize::{Expr, parse};
    ///
    /// let mut tree = parse("table a union table b offset 5")?;
    /// tree.set_limit(0, &Expr::integer(100))?;
    /// assert_eq!(tree.deparse()?, "SELECT * FROM a UNION SELECT * FROM b LIMIT 100 OFFSET 5");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn set_limit(&mut self, statement: usize, count: &Expr) -> Result<(), Error> {
        self.edit(|tree, edits| {
            let query @ Node::SelectStmt(select) = statement_at(tree, statement)? else {
                return Err(refuse("only a SELECT or VALUES has a LIMIT"));
            };
            if select.limit_option() == LimitOption::WithTies {
                edits.put_number(Place::field(query, "limit_option"), sys::LIMIT_OPTION_COUNT);
            }
            edits.put(Place::field(query, "limit_count"), edits.expression(count)?);
            Ok(())
        })
    }
}

impl<'a> Edits<'a> {
    fn expression(&self, expression: &Expr) -> Result<Raw<'a>, Error> {
        Ok(self.parse(&[crate::ast::frames::EXPRESSION], &expression.0)?[0])
    }
}

fn statement_at(tree: &Tree, index: usize) -> Result<Node<'_>, Error> {
    let missing = || refuse(format!("there is no statement at index {index}"));
    tree.statements().nth(index).ok_or_else(missing)
}

/// Adds what is directly below `holder`, so that the first comes off the stack first.
fn queue_children<'a>(
    holder: Raw<'a>,
    above: Option<Slot<'a>>,
    pending: &mut Vec<(Raw<'a>, Option<Slot<'a>>)>,
) {
    let first_new = pending.len();
    for spot in Spot::all_in(holder) {
        let slot = match spot.field() {
            Some(field) => Some(Slot { parent: holder, field, index: 0 }),
            None => above.map(|slot| Slot { index: spot.index, ..slot }),
        };
        pending.extend(spot.child().map(|child| (child, slot)));
    }
    pending[first_new..].reverse();
}
