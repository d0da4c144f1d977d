//! Random statements over `data/schema.sql`, from a small grammar in which `<name>` stands for one
//! of a rule's lines.

use proptest::prelude::*;

/// The first choice of each rule does not recurse.
const GRAMMAR: &[(&str, &[&str])] = &[
    (
        "number",
        &[
            "3",
            "0",
            "1",
            "2",
            "30",
            "-1",
            "- 2",
            "-(3)",
            "007",
            "2147483647",
            "-2147483648",
            "2147483648",
            "1.5",
            ".5",
            "3e0",
        ],
    ),
    (
        "string",
        &[
            "'cyd'",
            "''",
            "'a'",
            "'o''neil'",
            "E'a\\tb'",
            "$$b%$$",
            "U&'\\0061nn'",
            "'c'\n'yd'",
            "'é'",
            "'7'",
            "'$1'",
        ],
    ),
    (
        "int",
        &[
            "id",
            "age",
            "<number>",
            "<number>",
            "<number>",
            "NULL::int",
            "(<int> + <int>)",
            "(<int> * <number>)",
            "(<number> / <number>)",
            "length(<text>)",
            "coalesce(<int>, <int>)",
            "nullif(<int>, <int>)",
            "greatest(<int>, <int>)",
            "<number>::int",
            "'4'::int",
            "abs(<int>)",
            "CASE WHEN <bool> THEN <int> ELSE <int> END",
            "CASE <int> WHEN <number> THEN <int> END",
            "(SELECT max(qty) + <number> FROM orders WHERE user_id = <int>)",
            "(ARRAY[<number>, <int>])[1]",
            "int4 '5'",
        ],
    ),
    (
        "text",
        &[
            "name",
            "email",
            "<string>",
            "<string>",
            "(<text> || <text>)",
            "lower(<text>)",
            "concat(<text>, <int>)",
            "coalesce(<text>, <text>)",
            "<string>::varchar(2)",
            "(<int>)::text",
            "(data ->> 'k')",
            "CASE WHEN <bool> THEN <text> ELSE <text> END",
            "varchar(3) <string>",
            "(<text> COLLATE \"C\")",
            "substring(<text> FROM 2)",
            "greet(<text>)",
            "format('%s', <text>)",
            "char <string>",
            "trim(<text>)",
        ],
    ),
    (
        "bool",
        &[
            "active",
            "true",
            "false",
            "<int> = <int>",
            "<int> < <number>",
            "<text> = <text>",
            "<text> LIKE <string>",
            "(<bool> AND <bool>)",
            "(<bool> OR <bool>)",
            "NOT <bool>",
            "<int> IN (<number>, <int>)",
            "<text> IN (<string>, <text>)",
            "<text> IS NULL",
            "<int> BETWEEN <number> AND <int>",
            "(<int>, <text>) = (<number>, <string>)",
            "born < DATE '1995-01-01'",
            "feeling = 'ok'",
            "EXISTS (SELECT <int> FROM orders WHERE user_id = <int> LIMIT 1)",
            "<text> IS DISTINCT FROM <text>",
            "id = ANY ('{1,3}')",
            "created_at > '2024-02-01' - interval '1' day",
            "active = true",
            "id IN (SELECT user_id FROM orders WHERE qty > <number>)",
        ],
    ),
    ("value", &["<int>", "<text>", "<bool>", "B'101'", "ROW(<int>, <text>)"]),
    ("gap", &[" ", " ", "\n", " /* 1 'c' */ ", " -- '\n"]),
    (
        "statement",
        &[
            "SELECT <value>,<gap><value> FROM users WHERE<gap><bool>",
            "SELECT <value> FROM users WHERE <bool> ORDER BY id LIMIT 2 OFFSET 1",
            "SELECT <number> + <number>, <string>, (<number> / <number>)::text || <string>",
            "SELECT <int> AS k, count(*) FROM users WHERE <bool> GROUP BY k",
            "SELECT age + 1, sum(<int>) FROM users GROUP BY age + 1 HAVING count(*) > <number>",
            "SELECT active, max(<text>) FILTER (WHERE <bool>) FROM users GROUP BY 1 HAVING min(<int>) > <number>",
            "SELECT DISTINCT <int>, lower(name) || 'x' FROM users ORDER BY lower(name) || 'x'",
            "SELECT id, sum(<int>) OVER (ORDER BY id ROWS 1 PRECEDING) FROM users",
            "SELECT <int> FROM users UNION SELECT <int> FROM users WHERE <bool>",
            "WITH u AS (SELECT <int> AS n, * FROM users) SELECT n, <text> FROM u WHERE <bool>",
            "SELECT <value> FROM users LEFT JOIN edges ON src = <int> AND <bool>",
            "SELECT <value> FROM users FULL JOIN edges ON src = id AND <bool> WHERE <bool>",
            "INSERT INTO log SELECT <text> FROM users WHERE <bool> RETURNING *",
            "INSERT INTO notes VALUES (1, <string>), (7, lower(<string>)) ON CONFLICT (id) DO UPDATE SET body = <string> RETURNING *",
            "UPDATE users SET (data, tags) = (to_jsonb(<int>), ARRAY[<text>]) WHERE <bool> RETURNING data, tags, <value>",
            "DELETE FROM users WHERE <bool> RETURNING <value>",
            "MERGE INTO subs USING (SELECT id AS n, <text> AS t FROM users) u ON n = id WHEN MATCHED THEN UPDATE SET state = t || <string>",
        ],
    ),
];

fn expand(
    template: &str,
    depth: usize,
    choices: &mut [&mut dyn Iterator<Item = usize>; 2],
    out: &mut String,
) {
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('<') {
        out.push_str(before);
        let rule = after
            .split_once('>')
            .and_then(|(name, after)| Some((GRAMMAR.iter().find(|rule| rule.0 == name)?, after)));
        let Some(((name, lines), after)) = rule else {
            out.push('<');
            rest = after;
            continue;
        };
        let is_literal = matches!(*name, "number" | "string" | "gap");
        let choice = choices[usize::from(is_literal)]
            .next()
            .filter(|_| is_literal || depth < 6)
            .unwrap_or(0);
        expand(lines[choice % lines.len()], depth + 1, choices, out);
        rest = after;
    }
    out.push_str(rest);
}

/// Statements with one structure, whose literals change in kind, size and spelling.
pub fn family(size: usize) -> impl Strategy<Value = Vec<String>> {
    let choices = || prop::collection::vec(0..1_000_usize, 40);
    (choices(), prop::collection::vec(choices(), size)).prop_map(|(structure, members)| {
        let member = |literals: &Vec<usize>| {
            // Most literals are those of the first member, so that many statements share a variant.
            let mut literals = literals
                .iter()
                .zip(&members[0])
                .map(|(&own, &first)| if own % 4 == 0 { own / 4 } else { first });
            let mut sql = String::new();
            expand(
                "<statement>",
                0,
                &mut [&mut structure.iter().copied(), &mut literals],
                &mut sql,
            );
            sql
        };
        members.iter().map(member).collect()
    })
}

pub fn statement() -> impl Strategy<Value = String> {
    family(1).prop_map(|mut family| family.remove(0))
}
