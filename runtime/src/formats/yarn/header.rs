//! Lowers a node's headers: its title, its conditions, and data.

use super::rows::{Guard, Header, is_title};
use super::{Headers, Lowering, Piece};
use crate::base::diagnostic::{Code, closest};
use crate::base::key::Key;
use crate::model::expr::{Binary, Expr, Precision};
use crate::model::script::{Counting, Gate, Logic, Named, NodeHead, Once};

impl<'a> Lowering<'a, '_> {
    /// `None` for a node without a title.
    pub(super) fn node_head(&mut self, headers: &Headers<'a>) -> Option<NodeHead> {
        let (mut head, mut title, mut subtitle, mut conditions) =
            (NodeHead::default(), None::<Piece<'a>>, None, Vec::new());
        for (row, header) in &headers.rows {
            let Some(Header { key, value }) = *header else {
                self.report
                    .error(Code::Syntax, row.span(), "a header is `key: value`")
                    .help("a node's lines come after `---`");
                continue;
            };
            match (key.text, value.text) {
                ("title", _) if let Some(first) = title => {
                    self.report.error(Code::Duplicate, key.span(), "this node already has a title");
                    self.report.relate_last(first.span(), "the first title");
                }
                ("title", _) => title = Some(value),
                ("subtitle", _) => subtitle = Some(value),
                ("when", _) => conditions.push(value),
                ("tracking", "never") => head.counting = Counting::Entries,
                ("tracking", "always") => {}
                ("tracking", _) => {
                    _ = self.report.warn(
                        Code::BadValue,
                        value.span(),
                        "`tracking` is `always` or `never`",
                    );
                }
                (other, _)
                    if let Some(meant) =
                        closest(other, ["title", "subtitle", "when", "tracking"]) =>
                {
                    self.report
                        .warn(
                            Code::NearMiss,
                            key.span(),
                            format!("the header `{other}` is only data"),
                        )
                        .help(format!("did you mean `{meant}`?"));
                    self.report.fix_last(key.span(), meant);
                }
                _ => {}
            }
            head.fields.push(key.text, value.text);
        }
        let Some(title) = title else {
            self.report.error(
                Code::Missing,
                headers.first.span(),
                "this node has no `title:` header",
            );
            return None;
        };
        // Yarn Spinner 2 lets a title start with a digit.
        let letters = title.text.trim_start_matches(|c: char| c.is_ascii_digit());
        if title.text.is_empty() || !(letters.is_empty() || is_title(letters)) {
            self.report.error(Code::BadValue, title.span(), "a title is letters, digits and `_`");
        }
        head.id = title.named();
        if !conditions.is_empty() {
            head.id = self.member_name(title, subtitle, &conditions);
            head.group = Some(title.text.into());
            head.group_span = title.span();
            conditions.into_iter().for_each(|condition| self.when(condition, &mut head.gate));
        }
        Some(head)
    }

    /// `Title.Subtitle`; without a subtitle, a name that lasts for as long as the file and the conditions do.
    fn member_name(
        &mut self,
        title: Piece<'_>,
        subtitle: Option<Piece<'_>>,
        conditions: &[Piece<'_>],
    ) -> Named {
        if let Some(subtitle) = subtitle.filter(|subtitle| !subtitle.text.is_empty()) {
            return Named::new(format!("{}.{}", title.text, subtitle.text), subtitle.span());
        }
        let key = conditions
            .iter()
            .fold(Key::of(self.report.source.path()).and(title.text), |key, condition| {
                key.and(condition.text)
            });
        let nth = self.members.entry(key).and_modify(|seen| *seen += 1).or_default();
        Named::new(format!("{}.{}", title.text, key.and(nth.to_le_bytes())), title.span())
    }

    /// Adds one `when:` header to a node's gate.
    fn when(&mut self, header: Piece<'a>, gate: &mut Gate) {
        let mut own = self.gate(Guard::of_header(header), Once::Ever);
        own.score();
        gate.complexity += own.complexity;
        gate.once = gate.once.or(own.once);
        gate.condition = match (gate.condition.take(), own.condition) {
            (Some(Logic::Expr(mut all)), Some(Logic::Expr(more))) => {
                Some(Logic::Expr(match &mut all.kind {
                    // One flat chain, however many headers there are.
                    crate::model::expr::ExprKind::Chain(_, _, rest) => {
                        *rest = std::mem::take(rest)
                            .into_iter()
                            .chain([(Binary::EagerAnd, more)])
                            .collect();
                        all
                    }
                    _ => Expr::binary(Precision::Single, all, Binary::EagerAnd, more),
                }))
            }
            (earlier, own) => earlier.or(own),
        };
    }
}
