//! The call of a heuristic whose course has a form of the board of its own. The adapter makes that from four lists.

use super::{CallExpr, ClassId, FunctionId, Outline, Site};

impl<'a> Outline<'a> {
    /// Makes the student's object.
    pub(super) fn agent_term(&self, class: ClassId) -> CallExpr<'a> {
        let adapter = self.script.adapter().filter(|_| self.script.mover().is_some_and(|it| it.course.makes_the_agent));
        match adapter {
            Some(adapter) => self.module(adapter).member("make").called(vec![(None, self.class_term(class))]),
            None => self.class_term(class).called(Vec::new()),
        }
    }

    /// A parameter such as `game_state` gets `as_state(rows)`, if the adapter has that. The board is otherwise given
    /// as `as_board(rows)`. `None` if the adapter has no forms.
    pub(super) fn adapted_call(&self, function: FunctionId, sites: &[Site<'a>]) -> Option<CallExpr<'a>> {
        let (adapter, forms) = (self.script.adapter()?, &self.script.mover()?.course.forms);
        let converter =
            |parameter: &str| forms.iter().find(|name| parameter.to_lowercase().contains(&name["as_".len()..]));
        let converted = |name: &'a String| self.module(adapter).member(name).called(vec![(None, CallExpr::Board)]);
        let plain = converter("board")?;
        let Some(site) = sites.first() else {
            return Some(self.by_name(function).called(vec![(None, converted(plain))]));
        };

        let mut given = self.arguments_at(site, sites, super::call::LONGEST_CHAIN);
        let names: Vec<&str> = self.passed(site).into_iter().map(|(name, _)| name.unwrap_or_default()).collect();
        let body = &self.functions[function].syntax.body;
        for ((_, term), name) in given.iter_mut().zip(&names) {
            let is_the_board = names.len() == 1 || term.varies() && super::call::is_used_as_a_board(body, name);
            let is_a_weight = !term.varies() && !forms.iter().any(|form| form["as_".len()..] == **name);
            if let Some(form) = converter(name).filter(|_| !is_a_weight).or(is_the_board.then_some(plain)) {
                *term = converted(form);
            }
        }
        Some(self.by_name(function).called(given))
    }
}
