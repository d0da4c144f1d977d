//! Reads the nodes of a plan from `EXPLAIN (FORMAT YAML)`.

#[derive(Default)]
pub(super) struct Node<'a> {
    /// The column at which its keys start, which shows its depth.
    indent: usize,
    pub parent: Option<usize>,
    pub kind: &'a str,
    /// It is the inner side of a join, or a subplan, so it runs for each row of something else.
    pub is_repeated: bool,
    pub relation: &'a str,
    pub index: &'a str,
    pub cost: f64,
    pub rows: f64,
    /// The conditions that it tests on each row.
    pub filters: Vec<&'a str>,
    /// The condition that it looks rows up by.
    pub seek: &'a str,
    pub prunes_partitions: bool,
}

/// `None` if the text is not a plan. Strings keep their escapes.
pub(super) fn read(yaml: &str) -> Option<Vec<Node<'_>>> {
    let mut nodes: Vec<Node<'_>> = Vec::new();
    for line in yaml.lines() {
        let entry = line.trim_start_matches([' ', '-']);
        let Some((key, value)) = entry.split_once(": ") else { continue };
        let value =
            value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
        let indent = line.len() - entry.len();
        if key == "Node Type" {
            let mut parent = nodes.len().checked_sub(1);
            while let Some(index) = parent.filter(|&index| nodes[index].indent >= indent) {
                parent = nodes[index].parent;
            }
            nodes.push(Node { indent, parent, kind: value, ..Node::default() });
        }
        let Some(node) = nodes.last_mut().filter(|node| node.indent == indent) else { continue };
        match key {
            "Parent Relationship" => node.is_repeated = matches!(value, "Inner" | "SubPlan"),
            "Relation Name" => node.relation = value,
            "Index Name" => node.index = value,
            "Total Cost" => node.cost = value.parse().ok()?,
            "Plan Rows" => node.rows = value.parse().ok()?,
            "Filter" | "Join Filter" => node.filters.push(value),
            "Index Cond" | "Recheck Cond" => node.seek = value,
            "Subplans Removed" => node.prunes_partitions = value != "0",
            _ => {}
        }
    }
    (!nodes.is_empty()).then_some(nodes)
}

/// The indices of the parameters that a condition names. A `$n` in a string counts too, and before
/// PostgreSQL 17 so does a subquery's result. Either can only make a plan seem riskier than it is.
pub(super) fn params_in(condition: &str, params: usize) -> impl Iterator<Item = usize> {
    condition.split('$').skip(1).filter_map(move |rest| {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        rest[..digits].parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < params)
    })
}

/// `None` if the string has a backslash or a control character in it.
pub(super) fn unescaped(string: &str) -> Option<String> {
    Some(string.replace("\\\"", "\"")).filter(|text| !text.contains('\\'))
}
