//! Reads a node's name without the caller knowing which field holds it.

use super::Node;
use super::place::Spot;

/// The fields that hold a name, whole or as a list of parts. The first that a node has counts.
const NAME_FIELDS: &str = "aliasname colname collname conname ctename cursor_name defname defnames \
    domainname fields funcname idxname name names objname policy_name portalname priv_name \
    relname rolename rulename savepoint_name trigname";

impl<'a> Node<'a> {
    /// What the node is called or refers to, without any qualifier: the name of a column, table,
    /// function, type, operator, alias, CTE, constraint, option or prepared statement.
    ///
    /// It is `None` for `*`, and for an item of a select list that has no `AS`.
    ///
    /// ```
    /// let tree = pg_parameterize::parse("SELECT lower(u.Email) AS e FROM app.users u")?;
    /// let names = tree.walk().filter_map(|node| Some((node.qualifier(), node.name()?)));
    /// let expected =
    ///     [(None, "e"), (None, "lower"), (Some("u"), "email"), (Some("app"), "users"), (None, "u")];
    /// assert_eq!(Vec::from_iter(names), expected);
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn name(self) -> Option<&'a str> {
        let spot = self.name_spot()?;
        spot.text().or_else(|| spot.child()?.node().as_list().last_name())
    }

    /// The part before the [`name`](Node::name): a column's table, or a schema.
    pub fn qualifier(self) -> Option<&'a str> {
        match self {
            Node::RangeVar(table) => table.schemaname(),
            Node::DefElem(option) => option.defnamespace(),
            _ => self.name_spot()?.child()?.node().as_list().iter().nth_back(1)?.as_str(),
        }
    }

    fn name_spot(self) -> Option<Spot<'a>> {
        let holds_name = |name| NAME_FIELDS.split_whitespace().any(|known| known == name);
        let node = self.raw()?;
        let index = node.schema().fields.iter().position(|field| holds_name(field.name))?;
        Some(Spot { holder: node, index })
    }
}
