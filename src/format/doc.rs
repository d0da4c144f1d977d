//! A statement as text and possible line breaks, and the choice of which to take.

/// The columns that one level of indentation adds.
const STEP: usize = 4;
/// The width of what can never be on one line.
const ENDLESS: u64 = 1 << 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Op<'a> {
    Text(&'a str),
    /// Text that may pass the right margin, because moving it would not help.
    Aside(&'a str),
    Space,
    /// A line break if its group does not fit on the line, and otherwise a space.
    Line,
    /// The same, but otherwise nothing.
    SoftLine,
    /// A line break that keeps the groups around it from fitting.
    HardLine,
    /// Prints nothing, but keeps the groups around it from fitting.
    Unfit,
    /// Starts a group, whose own lines all break or all do not.
    Group,
    /// Starts text that has a space before it, or else goes on a new line.
    Wrap(Wrap),
    /// Starts text whose lines are indented one level more.
    Indent,
    /// Starts text whose lines are indented at least as the current one is.
    Anchor,
    /// Ends whichever of the last four was started last.
    End,
}

/// When text that does not fit in the rest of the line moves to the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrap {
    /// It always does.
    Eager,
    /// It always does, and is indented no further: it is an item of a filled list.
    Item,
    /// It does unless it must be broken there too, and can start here.
    Whole,
    /// It does only if it cannot start here, and can there.
    Reluctant,
    /// It does even if it fits, because a comment has ended the line.
    Forced,
}

/// The widths that decide what fits, found in one pass so that printing takes linear time.
struct Measures {
    /// On one line, the width of the ops before each.
    before: Vec<u64>,
    /// The width from each op to the next place where a line can break.
    head: Vec<u64>,
    /// For each op that starts something, the index of its `End`.
    end: Vec<usize>,
}

fn columns(text: &str) -> u64 {
    text.chars().count() as u64
}

impl Measures {
    fn of(ops: &[Op<'_>]) -> Measures {
        let (mut before, mut end, mut open) = (vec![0], vec![0; ops.len()], Vec::new());
        for (index, &op) in ops.iter().enumerate() {
            let width = match op {
                Op::Text(text) if !text.contains('\n') => columns(text),
                Op::Text(_) | Op::HardLine | Op::Unfit | Op::Wrap(Wrap::Forced) => ENDLESS,
                Op::Space | Op::Line | Op::Wrap(_) => 1,
                _ => 0,
            };
            before.push(before[index] + width);
            match op {
                Op::Group | Op::Wrap(_) | Op::Indent | Op::Anchor => open.push(index),
                Op::End => open.pop().into_iter().for_each(|start| end[start] = index),
                _ => {}
            }
        }
        let mut head = vec![0; ops.len() + 1];
        for (index, op) in ops.iter().enumerate().rev() {
            head[index] = match op {
                Op::Line | Op::SoftLine | Op::HardLine | Op::Wrap(_) => 0,
                Op::Unfit => head[index + 1],
                Op::Text(text) if text.contains('\n') => columns(text.lines().next().unwrap_or("")),
                _ => before[index + 1] - before[index] + head[index + 1],
            };
        }
        Measures { before, head, end }
    }

    /// The width of what the op starts, with all that must follow on the same line.
    fn whole(&self, start: usize) -> u64 {
        let end = self.end[start];
        self.before[end] - self.before[start + 1] + self.head[end]
    }
}

/// What holds inside a group, wrap or indentation.
#[derive(Clone, Copy, Default)]
struct Scope {
    indent: usize,
    is_flat: bool,
}

struct Printer {
    out: String,
    width: usize,
    column: u64,
    /// The indentation of the current line.
    margin: usize,
}

pub(super) fn print(ops: &[Op<'_>], width: usize) -> String {
    let measures = Measures::of(ops);
    let width = width.min(ENDLESS as usize / 2);
    let mut printer = Printer { out: String::new(), width, column: 0, margin: 0 };
    let (mut scope, mut outer) = (Scope::default(), Vec::new());
    for (index, &op) in ops.iter().enumerate() {
        if matches!(op, Op::Group | Op::Wrap(_) | Op::Indent | Op::Anchor) {
            outer.push(scope);
        }
        match op {
            Op::Text(text) => printer.write(text),
            Op::Aside(text) => printer.out.extend([" ", text]),
            Op::Space => printer.write(" "),
            Op::Line | Op::Wrap(_) if scope.is_flat => printer.write(" "),
            Op::SoftLine if scope.is_flat => {}
            Op::Unfit => {}
            Op::Line | Op::SoftLine | Op::HardLine => printer.new_line(scope.indent),
            Op::Group => scope.is_flat |= printer.fits(printer.column, measures.whole(index)),
            Op::Wrap(wrap) => {
                let indent = scope.indent + if wrap == Wrap::Item { 0 } else { STEP };
                if printer.wraps(wrap, indent, measures.whole(index), measures.head[index + 1]) {
                    printer.new_line(indent);
                    scope.indent = indent;
                } else {
                    printer.write(" ");
                }
            }
            Op::Indent => scope.indent += STEP,
            Op::Anchor => scope.indent = scope.indent.max(printer.margin),
            Op::End => scope = outer.pop().unwrap_or_default(),
        }
    }
    printer.out
}

impl Printer {
    fn fits(&self, column: u64, width: u64) -> bool {
        column + width <= self.width as u64
    }

    /// Deep nesting is indented no further than this, which leaves room for text on each line and
    /// keeps the output linear in the size of the input.
    fn margin_for(&self, indent: usize) -> usize {
        indent.min((self.width / 2).clamp(STEP, 160) / STEP * STEP)
    }

    fn wraps(&self, wrap: Wrap, indent: usize, whole: u64, head: u64) -> bool {
        let (here, there) = (self.column + 1, self.margin_for(indent) as u64);
        match wrap {
            Wrap::Forced => true,
            _ if self.fits(here, whole) || here <= there => false,
            Wrap::Eager | Wrap::Item => true,
            Wrap::Whole => self.fits(there, whole) || !self.fits(here, head),
            Wrap::Reluctant => !self.fits(here, head) && self.fits(there, head),
        }
    }

    fn write(&mut self, text: &str) {
        self.out.push_str(text);
        self.column = match text.rsplit_once('\n') {
            Some((_, last_line)) => columns(last_line),
            None => self.column + columns(text),
        };
    }

    fn new_line(&mut self, indent: usize) {
        self.margin = self.margin_for(indent);
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n(' ', self.margin));
        self.column = self.margin as u64;
    }
}
