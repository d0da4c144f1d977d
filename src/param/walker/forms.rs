//! The parts of the walk that only the relay's forms use.

use super::{Fold, Walker};
use crate::ast::{Constant, FuncCall, List, Node, ParamRef};
use crate::lex::{Class, Tokens};
use crate::param::Reason;
use crate::param::forms::{DroppedCast, Forms, Treatment, padded_length};
use crate::param::site::Site;

/// The types whose cast can be dropped from a stored string, with their OIDs.
const DECLARABLE: [(&str, u16); 14] = [
    ("bytea", 17),
    ("text", 25),
    ("json", 114),
    ("inet", 869),
    ("varchar", 1043),
    ("date", 1082),
    ("time", 1083),
    ("timestamp", 1114),
    ("timestamptz", 1184),
    ("interval", 1186),
    ("timetz", 1266),
    ("numeric", 1700),
    ("uuid", 2950),
    ("jsonb", 3802),
];

impl Walker<'_> {
    pub(super) fn is_for_relay(&self) -> bool {
        self.analysis.forms != Forms::Public
    }

    /// A parameter that the text has already. The server folds it into the plan of an unnamed
    /// statement, so it counts as a literal, but it is one that cannot stay inline.
    pub(super) fn own_param(&mut self, param: ParamRef<'_>) -> Fold {
        if self.analysis.forms != Forms::Unnamed {
            self.skip(Reason::HasParameters);
            return Fold::Variable;
        }
        self.analysis.own_params = self.analysis.own_params.max(param.number().max(0) as usize);
        self.last_own_param = Some(self.mark());
        self.analysis.sites.push(Site::placeholder());
        Fold::Literal
    }

    /// Takes note of the rows of an INSERT, after they have been visited from `mark` on.
    pub(super) fn stored_rows(&mut self, rows: List<'_>, mut mark: usize) {
        if !self.is_for_relay() {
            return;
        }
        let first_column = self.columns_seen;
        for row in rows {
            self.columns_seen = first_column;
            mark = self.assigned(row.as_list().iter(), mark);
        }
    }

    /// Takes note of one value for each column, after they have been visited from `mark` on.
    /// Returns where the sites of the next row can be looked for.
    pub(super) fn assigned<'t>(
        &mut self,
        values: impl Iterator<Item = Node<'t>>,
        mut mark: usize,
    ) -> usize {
        if !self.is_for_relay() {
            return mark;
        }
        for value in values {
            self.columns_seen = self.columns_seen.saturating_add(1);
            if let Some(site) = self.site_of(value, &mut mark) {
                self.store(site, value, self.columns_seen);
            }
        }
        mark
    }

    /// Takes note of any other VALUES list, after it has been visited from `mark` on.
    pub(super) fn cells(&mut self, rows: List<'_>, mut mark: usize) {
        if !self.is_for_relay() || rows.len() < 2 {
            return;
        }
        for value in rows.iter().flat_map(Node::as_list) {
            if let Some(site) = self.site_of(value, &mut mark) {
                self.treat(site, Treatment::Cell);
            }
        }
    }

    /// Takes note of the items of IN, ANY or ALL, after they have been visited from `mark` on.
    pub(super) fn list(&mut self, items: List<'_>, mut mark: usize) {
        if !self.is_for_relay() || items.len() < 2 {
            return;
        }
        let sites = items.iter().map(|item| self.site_of(item, &mut mark));
        let Some(sites) = sites.collect::<Option<Vec<usize>>>() else { return };
        // The last item but one is repeated, because a comma follows it.
        let [.., repeated, last] = sites[..] else { return };
        let copies = (padded_length(sites.len()) - sites.len()) as u16;
        let padding = self.gap_between(repeated, last).filter(|_| copies > 0);
        for &site in &sites[1..] {
            match padding {
                Some(gap) if site == repeated => {
                    self.treat(site, Treatment::Padding { copies, gap })
                }
                _ => self.treat(site, Treatment::LaterItem),
            }
        }
    }

    /// Whether a bare string in this call means the same as a `text` value.
    pub(super) fn takes_strings_as_text(&self, name: &str, call: FuncCall<'_>) -> bool {
        let builds_text = matches!(name, "concat" | "concat_ws" | "format");
        let builds_json = matches!(
            name,
            "json_build_array" | "json_build_object" | "jsonb_build_array" | "jsonb_build_object"
        );
        self.is_for_relay() && (builds_text || builds_json) && !call.func_variadic()
    }

    /// Declares the bare strings among `arguments`, which were visited from `mark` on, as `text`.
    pub(super) fn declare_as_text(&mut self, arguments: List<'_>, mut mark: usize) {
        for argument in arguments {
            if matches!(argument.as_constant(), Some(Constant::String(_)))
                && let Some(site) = self.site_of(argument, &mut mark)
            {
                self.treat(site, Treatment::Text);
            }
        }
    }

    /// The index of the site of a literal, bare or cast. The search starts at `from` and moves it
    /// on, so that the items of a list take linear time together.
    fn site_of(&self, mut value: Node<'_>, from: &mut usize) -> Option<usize> {
        while let Node::TypeCast(cast) = value {
            value = cast.arg()?;
        }
        let Node::AConst(literal) = value else { return None };
        let location = literal.location()? as u32;
        let is_it = |site: &Site| site.lead <= location && location < site.end;
        *from += self.analysis.sites[*from..].iter().position(is_it)?;
        Some(*from)
    }

    fn treat(&mut self, site: usize, treatment: Treatment) {
        self.analysis.treatments.push((self.analysis.sites[site].start, treatment));
    }

    fn store(&mut self, index: usize, value: Node<'_>, column: u16) {
        let cast = self.droppable_cast(&self.analysis.sites[index], value);
        let site = &mut self.analysis.sites[index];
        if matches!(value, Node::AConst(_)) && site.kept == Some(Reason::Null) {
            site.kept = None;
        }
        // The result of any other cast has its own type, whatever the column's is.
        let is_whole_value = cast.is_some() || matches!(value, Node::AConst(_));
        let treatment =
            if is_whole_value { Treatment::Stored { column, cast } } else { Treatment::Cell };
        self.treat(index, treatment);
    }

    /// The cast of a string that is written as exactly `'…'::word`.
    fn droppable_cast(&self, site: &Site, value: Node<'_>) -> Option<DroppedCast> {
        let Node::TypeCast(cast) = value else { return None };
        let name = cast.type_name()?.names().catalog_name()?;
        let &(_, oid) = DECLARABLE.iter().find(|(known, _)| *known == name)?;
        let text = self.analysis.sql.as_bytes();
        let word = text[site.end as usize..].strip_prefix(b"::")?.get(..name.len())?;
        let length = name.len() + 2;
        let next =
            Tokens::starting_at(text, site.end as usize + length, self.analysis.dialect).next();
        let ends_the_value = next.is_none_or(|token| {
            [",", ")", ";", "where", "from", "returning"].iter().any(|end| token.is(text, end))
        });
        // A parenthesis after the cast could close one that opened before a second cast.
        let is_direct = cast.location() == Some(site.end as usize);
        let is_plain = site.reading.class == Class::String && is_direct && ends_the_value;
        (is_plain && word.eq_ignore_ascii_case(name.as_bytes()))
            .then_some(DroppedCast { oid, length: length as u8 })
    }

    /// The length of the text between two items, if the first and that text are a whole item and a
    /// comma, so that they can be repeated.
    fn gap_between(&self, first: usize, second: usize) -> Option<u8> {
        let first = &self.analysis.sites[first];
        let second = &self.analysis.sites[second];
        let gap = self.analysis.sql.get(first.end as usize..second.lead as usize)?;
        let cast = gap.trim().strip_suffix(',')?;
        let is_name = |name: &str| {
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.\" :".contains(&byte))
        };
        let is_plain_item = |site: &Site| {
            site.lead == site.start || site.sign_length(self.analysis.sql.as_bytes()) > 0
        };
        let is_whole = cast.is_empty() || cast.strip_prefix("::").is_some_and(is_name);
        let can_repeat = is_whole && is_plain_item(first) && is_plain_item(second);
        if can_repeat { u8::try_from(gap.len()).ok() } else { None }
    }
}
