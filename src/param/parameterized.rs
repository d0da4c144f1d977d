//! The result of a rewrite.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::all_lifted::lift_all;
use super::forms::{BindValue, Forms};
use super::hole::Fillings;
use super::positions::{PositionMap, shift};
use super::template::Template;
use super::{Params, Reason, walker};
use crate::lex::{Lexeme, Tokens, oid};
use crate::{Dialect, Error, Limits, Summary, Tree};

/// A statement as `$n` text and bind values. It holds no lock, and its `Debug` form shows no SQL or
/// values.
#[derive(Clone)]
pub struct Parameterized<'a> {
    original: &'a str,
    dialect: Dialect,
    template: Cow<'a, Arc<Template>>,
    fillings: HeldFillings<'a>,
}

/// As a `Cow`, but small, since a result is moved on every hit.
#[derive(Clone)]
enum HeldFillings<'a> {
    Borrowed(&'a Fillings),
    Owned(Box<Fillings>),
}

impl Deref for HeldFillings<'_> {
    type Target = Fillings;

    #[inline]
    fn deref(&self) -> &Fillings {
        match self {
            HeldFillings::Borrowed(fillings) => fillings,
            HeldFillings::Owned(fillings) => fillings,
        }
    }
}

impl<'a> Parameterized<'a> {
    pub(crate) fn parse(
        sql: &'a str,
        dialect: Dialect,
        limits: Limits,
    ) -> Result<Parameterized<'a>, Error> {
        let mut fillings = Fillings::default();
        let template = if let Some(reason) = unsupported(dialect) {
            limits.check_text(sql, dialect)?;
            Template::skipping(reason)
        } else {
            let tree = Tree::parse(sql, dialect, limits)?;
            let analysis = walker::analyze(&tree, sql, dialect, Forms::Public);
            Template::build(&analysis, &[], &mut fillings)
        };
        Ok(Parameterized::owning(sql, dialect, Arc::new(template), fillings))
    }

    /// `fillings` must have been read from `original` for this template.
    #[inline]
    pub(crate) fn new(
        original: &'a str,
        dialect: Dialect,
        template: Cow<'a, Arc<Template>>,
        fillings: &'a Fillings,
    ) -> Parameterized<'a> {
        Parameterized { original, dialect, template, fillings: HeldFillings::Borrowed(fillings) }
    }

    fn owning(
        original: &'a str,
        dialect: Dialect,
        template: Arc<Template>,
        fillings: Fillings,
    ) -> Parameterized<'a> {
        let fillings = HeldFillings::Owned(Box::new(fillings));
        Parameterized { original, dialect, template: Cow::Owned(template), fillings }
    }

    #[inline]
    fn parts(&self) -> (&Template, &Fillings) {
        (&self.template, &self.fillings)
    }

    /// The text to prepare. It is the input itself if nothing changed.
    #[inline]
    pub fn sql(&self) -> &str {
        self.template.sql(self.original, &self.fillings)
    }

    /// The input.
    #[inline]
    pub fn original(&self) -> &'a str {
        self.original
    }

    /// The values of `$1`, `$2` and so on.
    #[inline]
    pub fn params(&self) -> Params<'_> {
        let (template, fillings) = self.parts();
        Params::new(self.original, template, fillings)
    }

    /// If there is a reason, send the original as it is and do not prepare it.
    #[inline]
    pub fn skipped(&self) -> Option<Reason> {
        self.template.skipped
    }

    /// The literals that are still in the text, in order, and why. A skipped statement lists none.
    ///
    /// ```
    /// use pg_parameterize::{Reason, parameterize};
    ///
    /// let statement = parameterize("SELECT a, b FROM t WHERE a > 5 ORDER BY 2")?;
    /// let ordinal = statement.inline_literals().next().unwrap();
    /// assert_eq!((ordinal.span(), ordinal.reason()), (40..41, Reason::Ordinal));
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn inline_literals(&self) -> impl Iterator<Item = InlineLiteral> {
        let (template, fillings) = self.parts();
        let text = if self.skipped().is_some() { "" } else { self.original };
        let mut kept = template
            .kept
            .iter()
            .map(move |&(at, reason)| (shift(template, fillings, at), reason))
            .peekable();
        let holes = &fillings.holes[..template.holes.len()];
        Tokens::new(text.as_bytes(), self.dialect).filter_map(move |token| {
            let start = token.start as u32;
            let is_lifted = || holes.binary_search_by_key(&start, |hole| hole.start).is_ok();
            let reason = match kept.next_if(|&(at, _)| at == start) {
                Some((_, reason)) => reason,
                // The grammar keeps some literals outside any expression.
                None if matches!(token.kind, Lexeme::Literal(_)) && !is_lifted() => Reason::Syntax,
                None => return None,
            };
            Some(InlineLiteral { span: token.span(), reason })
        })
    }

    /// Whether binding is still exact, given the types in the server's ParameterDescription. If
    /// not, send the original. The answer holds for every statement with the same
    /// [`sql`](Self::sql) and declared types.
    ///
    /// It is not exact if the server took a string for an `interval`, whose column may have fields,
    /// or for a type that is not built in, which may be a domain.
    ///
    /// ```
    /// let statement = pg_parameterize::parameterize("UPDATE t SET x = '3'")?;
    /// assert!(statement.is_exact_with(&[25])); // text
    /// assert!(!statement.is_exact_with(&[1186])); // interval
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn is_exact_with(&self, inferred_types: &[u32]) -> bool {
        self.skipped().is_none()
            && inferred_types.len() == self.params().len()
            && self
                .params()
                .zip(inferred_types)
                .all(|(param, &inferred)| param.expected.accepts(inferred))
    }

    /// Maps a position in [`sql`](Self::sql), such as an error's, to the original. Both count
    /// characters from 1, as PostgreSQL does.
    ///
    /// ```
    /// let statement = pg_parameterize::parameterize("SELECT 'hello', nosuch")?;
    /// assert_eq!(statement.sql(), "SELECT $1, nosuch");
    /// assert_eq!(statement.original_position(12), 17);
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn original_position(&self, position: usize) -> usize {
        let mut map = PositionMap::default();
        self.map_positions(&mut map);
        map.original_position(self.original, self.sql(), position)
    }

    /// [`sql`](Self::sql) in one spelling, whatever the input's case, spacing and comments. It
    /// takes the same values. This parses, and drops planner hints.
    ///
    /// ```
    /// let statement = pg_parameterize::parameterize("select  * FROM \"t\" /* hi */ where(id=7)")?;
    /// assert_eq!(statement.canonical_sql()?, "SELECT * FROM t WHERE id = $1");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn canonical_sql(&self) -> Result<String, Error> {
        self.tree()?.deparse()
    }

    /// What the statement reads, writes and calls, and which columns its parameters meet.
    ///
    /// A [`Rewriter`](crate::Rewriter) keeps this with the shape once it has been asked for, so
    /// hits do not parse.
    pub fn summary(&self) -> Result<Cow<'_, Summary>, Error> {
        let template = &self.template;
        if let Some(summary) = template.summary.get() {
            return Ok(Cow::Borrowed(summary));
        }
        let summary = self.tree()?.summary();
        if summary.bytes() > template.summary_allowance {
            return Ok(Cow::Owned(summary));
        }
        Ok(Cow::Borrowed(template.summary.get_or_init(|| Box::new(summary))))
    }

    /// The statement as the policy [`All`](crate::Literals::All) gives it, so that a router can
    /// read a key that is still inline under the policy `Varying`. Its parameters have their own
    /// numbers, which its own [`summary`](Self::summary) refers to.
    ///
    /// A [`Rewriter`](crate::Rewriter) keeps what this needs once it has been asked for, so hits do
    /// not parse. A statement that was skipped at first sight is parsed.
    ///
    /// ```
    /// use pg_parameterize::{Dialect, Rewriter, Scratch};
    ///
    /// let (rewriter, mut scratch) = (Rewriter::default(), Scratch::default());
    /// let sql = "SELECT * FROM orders WHERE tenant = 7";
    /// let statement = rewriter.rewrite(sql, Dialect::default(), &mut scratch)?;
    /// assert!(statement.params().is_empty());
    ///
    /// let lifted = statement.with_all_lifted()?;
    /// let summary = lifted.summary()?;
    /// let key = &summary.param_columns()[0];
    /// let value = lifted.params().nth(key.param() - 1).unwrap().value();
    /// assert_eq!((key.column(), value), ("tenant", "7"));
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn with_all_lifted(&self) -> Result<Parameterized<'_>, Error> {
        let Parameterized { original, dialect, ref template, ref fillings } = *self;
        if self.skipped() == Some(Reason::FirstSight) {
            return Parameterized::parse(original, dialect, self.limits());
        }
        if !template.has_steady_literals() {
            return Ok(Parameterized::new(original, dialect, Cow::Borrowed(template), fillings));
        }
        let (template, fillings) = lift_all(original, dialect, self.limits(), template, fillings)?;
        Ok(Parameterized::owning(original, dialect, template, fillings))
    }

    /// Copies the text and values, so that the result can outlive the input and the
    /// [`Scratch`](crate::Scratch).
    ///
    /// ```
    /// let sql = String::from("SELECT 7");
    /// let owned = pg_parameterize::parameterize(&sql)?.into_owned();
    /// drop(sql);
    /// assert_eq!(owned.as_parameterized().sql(), "SELECT $1");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn into_owned(self) -> OwnedParameterized {
        let fillings = match self.fillings {
            HeldFillings::Owned(fillings) => *fillings,
            HeldFillings::Borrowed(fillings) => self.template.copy_fillings(fillings),
        };
        OwnedParameterized {
            original: self.original.into(),
            dialect: self.dialect,
            template: self.template.into_owned(),
            fillings,
        }
    }

    fn tree(&self) -> Result<Tree, Error> {
        Tree::parse(self.sql(), self.dialect, self.limits())
    }

    /// The limits for parsing the statement again. It has passed the caller's, unless it was
    /// skipped unparsed.
    fn limits(&self) -> Limits {
        if unsupported(self.dialect).is_some() || self.skipped() == Some(Reason::FirstSight) {
            return Limits::default();
        }
        Limits::default().max_bytes(usize::MAX).max_depth(usize::MAX).max_operator_run(usize::MAX)
    }

    pub(crate) fn map_positions(&self, map: &mut PositionMap) {
        let (template, fillings) = self.parts();
        map.set(template, fillings);
    }

    /// A hash of [`sql`](Self::sql), for a relay to look statements up by.
    pub(crate) fn sql_hash(&self) -> u64 {
        self.template.sql_hash(self.sql())
    }

    /// The highest `$n` that the text had already.
    pub(crate) fn own_params(&self) -> usize {
        self.template.own_params
    }

    /// Passes each lifted value to `take`, in order. Unlike [`params`](Self::params), this has the
    /// NULLs and the padding of the relay's forms.
    pub(crate) fn for_each_value<'s>(&'s self, mut take: impl FnMut(BindValue<'s>)) {
        let (template, fillings) = self.parts();
        if template.bindings.is_empty() {
            for param in self.params() {
                take(BindValue {
                    text: Some(param.value()),
                    declared: param.type_oid(),
                    is_cast: param.expected.is_cast,
                    column: None,
                    is_later_item: false,
                    is_copy: false,
                });
            }
        }
        let mut previous_hole = None;
        for binding in &template.bindings {
            let hole = binding.hole.map(|index| index as usize);
            let value = hole.and_then(|index| fillings.holes[index].value);
            let own_type = value.map_or(oid::UNSPECIFIED, |value| value.oid);
            take(BindValue {
                text: value.map(|value| value.text.get(self.original, &fillings.buffer)),
                declared: binding.declared.map_or(own_type, u32::from),
                is_cast: hole.is_some_and(|index| template.holes[index].is_cast()),
                column: binding.column,
                is_later_item: binding.is_later_item,
                is_copy: hole.is_some() && hole == previous_hole,
            });
            previous_hole = hole;
        }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.dialect
    }
}

/// Why no statement in this dialect is rewritten.
#[inline]
pub(crate) fn unsupported(dialect: Dialect) -> Option<Reason> {
    if !dialect.has_known_version() {
        Some(Reason::ServerVersion)
    } else if !dialect.utf8_client {
        Some(Reason::Encoding)
    } else {
        None
    }
}

impl fmt::Debug for Parameterized<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("Parameterized");
        out.field("params", &self.params())
            .field("skipped", &self.skipped())
            .finish_non_exhaustive()
    }
}

/// A [`Parameterized`] that borrows nothing, from [`Parameterized::into_owned`].
#[derive(Clone)]
pub struct OwnedParameterized {
    original: Box<str>,
    dialect: Dialect,
    template: Arc<Template>,
    fillings: Fillings,
}

impl OwnedParameterized {
    /// The statement. This copies nothing.
    #[inline]
    pub fn as_parameterized(&self) -> Parameterized<'_> {
        let template = Cow::Borrowed(&self.template);
        Parameterized::new(&self.original, self.dialect, template, &self.fillings)
    }
}

impl fmt::Debug for OwnedParameterized {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_parameterized().fmt(f)
    }
}

/// A literal that stays in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlineLiteral {
    span: Range<usize>,
    reason: Reason,
}

impl InlineLiteral {
    /// Its bytes in the original.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// Why it stays.
    pub fn reason(&self) -> Reason {
        self.reason
    }
}
