//! Builds the flow from a script's statements.

mod expression;
mod scope;

use std::collections::{HashMap, HashSet};

use ruff_python_ast::{self as ast, Expr, Operator, Stmt};
use ruff_text_size::Ranged;
use scope::{Definition, Imports, Scope, Spot};

use super::{CLOCK, Counter, EFFECT, Edge, Flow, Function, FunctionId, NOWHERE, Node, STRUCTURE, TEST, Way};
use crate::Script;
use crate::constants::{elements, number_value};
use crate::names::{Bindings, is_main_block, last_name};

struct Reader<'a> {
    flow: Flow<'a>,
    imports: Imports<'a>,
    spots: HashMap<Spot<'a>, Node>,
    definitions: HashMap<Spot<'a>, Vec<Definition<'a>>>,
    /// The arguments that some call gives, and those that some call leaves to their default.
    given: HashSet<Node>,
    left_out: HashSet<Node>,
    module: usize,
    scopes: Vec<Scope<'a>>,
    owner: Option<FunctionId>,
    /// The variable whose new value is being read.
    updating: Option<Node>,
    is_printing: bool,
}

pub(super) fn read(script: &Script) -> Flow<'_> {
    let mut reader = Reader {
        flow: Flow { nodes: CLOCK + 1, ..Flow::default() },
        imports: Imports::of(script),
        spots: HashMap::new(),
        definitions: HashMap::new(),
        given: HashSet::new(),
        left_out: HashSet::new(),
        module: 0,
        scopes: Vec::new(),
        owner: None,
        updating: None,
        is_printing: false,
    };
    // A call may come before its `def`, and a `def` before the calls that override its defaults.
    for _ in 0..3 {
        let Flow { nodes, functions, .. } = std::mem::take(&mut reader.flow);
        reader.flow = Flow { nodes, functions, ..Flow::default() };
        for (place, module) in script.modules().iter().enumerate() {
            reader.module = place;
            reader.block(&module.body);
        }
    }
    for name in Bindings::of_block(script.body()).names {
        let node = reader.node_of(reader.imports.global(0, name));
        reader.flow.globals.insert(name, node);
    }
    reader.flow
}

/// 1 or 2, as a counter moves by.
fn is_step(expr: &Expr) -> bool {
    number_value(expr).is_some_and(|step| step.is_int && step.value.abs() <= 2.0)
}

impl<'a> Reader<'a> {
    fn new_node(&mut self) -> Node {
        self.flow.nodes += 1;
        self.flow.nodes - 1
    }

    fn node_of(&mut self, spot: Spot<'a>) -> Node {
        let next = self.flow.nodes;
        let node = *self.spots.entry(spot).or_insert(next);
        self.flow.nodes += usize::from(node == next);
        node
    }

    fn connect(&mut self, from: Node, way: Way, to: Node) {
        self.flow.edges.push(Edge { from, to, way, owner: self.owner });
    }

    /// A node whose value goes into `to` in this way.
    fn through(&mut self, way: Way, to: Node) -> Node {
        let node = self.new_node();
        self.connect(node, way, to);
        node
    }

    fn block(&mut self, body: &'a [Stmt]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => {
                self.define(&class.name, Definition::Class(class));
                self.scopes.push(Scope::of_class(class));
                self.block(&class.body);
                self.scopes.pop();
            }
            Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => self.give_back(value),
            Stmt::Assign(assign) => assign.targets.iter().for_each(|target| self.assign(target, &assign.value)),
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => self.assign(target, value),
            Stmt::AugAssign(assign) => self.update(assign),
            Stmt::For(each) => {
                self.iterate(&each.target, &each.iter);
                self.block(&each.body);
                self.block(&each.orelse);
            }
            Stmt::While(repeat) => {
                self.branch(Some(&repeat.test), &repeat.body);
                self.loop_bounds(&repeat.test);
                self.block(&repeat.orelse);
            }
            Stmt::If(_) if is_main_block(statement) => {}
            Stmt::If(choice) => {
                self.branch(Some(&choice.test), &choice.body);
                choice.elif_else_clauses.iter().for_each(|clause| self.branch(clause.test.as_ref(), &clause.body));
            }
            Stmt::With(block) => self.block(&block.body),
            Stmt::Try(attempt) => {
                let handlers = attempt.handlers.iter().map(|ast::ExceptHandler::ExceptHandler(it)| &it.body);
                let blocks = [&attempt.body, &attempt.orelse, &attempt.finalbody].into_iter().chain(handlers);
                blocks.for_each(|body| self.block(body));
            }
            Stmt::Match(choice) => {
                self.expression(&choice.subject, TEST);
                choice.cases.iter().for_each(|case| self.branch(case.guard.as_deref(), &case.body));
            }
            Stmt::Assert(assertion) => self.expression(&assertion.test, NOWHERE),
            Stmt::Expr(effect) => self.expression(&effect.value, EFFECT),
            _ => {}
        }
    }

    fn function(&mut self, syntax: &'a ast::StmtFunctionDef) {
        let id = syntax.name.start();
        let result = self.node_of(Spot::Result(id));
        self.flow.functions.insert(id, Function { syntax, class: self.scopes.last().and_then(Scope::class), result });
        let variable = self.define(&syntax.name, Definition::Function(syntax));
        self.connect(result, Way::Copy, variable);
        for parameter in syntax.parameters.iter_non_variadic_params() {
            let node = self.node_of(Spot::Local(id, parameter.name()));
            let is_overridden = self.given.contains(&node) && !self.left_out.contains(&node);
            parameter.default.iter().for_each(|it| self.expression(it, if is_overridden { NOWHERE } else { node }));
        }
        let outer = self.owner.replace(id);
        self.scopes.push(Scope::of_function(syntax));
        self.block(&syntax.body);
        self.scopes.pop();
        self.owner = outer;
    }

    fn give_back(&mut self, value: &'a Expr) {
        let result = self.owner.map_or(NOWHERE, |function| self.node_of(Spot::Result(function)));
        let returned = self.through(Way::Returned, result);
        self.expression(value, returned);
    }

    fn branch(&mut self, test: Option<&'a Expr>, body: &'a [Stmt]) {
        let condition = self.through(Way::Copy, TEST);
        test.into_iter().for_each(|test| self.expression(test, condition));
        self.block(body);
        for statement in body {
            let steered = match statement {
                Stmt::Assign(assign) => self.flow.mentioned.get(&assign.targets[0].range()).copied(),
                Stmt::AugAssign(assign) => self.flow.mentioned.get(&assign.target.range()).copied(),
                Stmt::Return(_) => self.owner.map(|function| self.node_of(Spot::Result(function))),
                _ => None,
            };
            steered.into_iter().for_each(|variable| self.connect(condition, Way::Steers, variable));
        }
    }

    /// In `while i < size`, both are structure.
    fn loop_bounds(&mut self, test: &'a Expr) {
        match test {
            Expr::BoolOp(chain) => chain.values.iter().for_each(|test| self.loop_bounds(test)),
            Expr::Compare(compare) => {
                let sides = [&*compare.left].into_iter().chain(&compare.comparators);
                for side in sides.filter(|side| side.is_name_expr() || side.is_attribute_expr()) {
                    self.expression(side, STRUCTURE);
                }
            }
            _ => {}
        }
    }

    fn assign(&mut self, target: &'a Expr, value: &'a Expr) {
        if let (Some(targets), Some(values)) = (elements(target), elements(value))
            && targets.len() == values.len()
        {
            return targets.iter().zip(values).for_each(|(target, value)| self.assign(target, value));
        }
        let node = self.target(target);
        let number = number_value(value).map(|number| number.value);
        if target.is_subscript_expr() && matches!(number, Some(2.0 | 4.0)) {
            self.flow.spawners.extend(self.owner);
        }
        // `x = x * y` is `x *= y`.
        let is_itself = |operand: &Expr| !operand.is_call_expr() && last_name(operand) == last_name(target);
        let update = value.as_bin_op_expr().filter(|it| last_name(target).is_some() && is_itself(&it.left));
        match update {
            Some(update) => self.note_update(target, node, update.op, &update.right),
            None => {
                if let Some(variable) = self.flow.variables.get_mut(&node).filter(|_| !target.is_subscript_expr()) {
                    variable.assignments += 1;
                    variable.first_number = variable.first_number.or(number.filter(|_| variable.assignments == 1));
                    variable.computed_at = variable.computed_at.or(number.is_none().then(|| target.start()));
                }
            }
        }
        if number.is_none() && matches!(value, Expr::Call(_) | Expr::BinOp(_) | Expr::UnaryOp(_) | Expr::If(_)) {
            self.note_work(target, node);
        }
        self.updating = Some(node);
        self.expression(value, node);
        self.updating = None;
    }

    fn update(&mut self, assign: &'a ast::StmtAugAssign) {
        let node = self.target(&assign.target);
        self.note_update(&assign.target, node, assign.op, &assign.value);
        self.note_work(&assign.target, node);
        let way = match assign.op {
            Operator::Mult => Way::Base,
            Operator::Div | Operator::FloorDiv => Way::Divisor,
            Operator::Pow => Way::Exponent,
            _ => Way::Arithmetic,
        };
        let operand = match assign.op {
            Operator::LShift | Operator::RShift | Operator::BitAnd | Operator::BitOr | Operator::Mod => STRUCTURE,
            _ => self.through(way, node),
        };
        self.updating = Some(node);
        self.expression(&assign.value, operand);
        self.updating = None;
    }

    fn note_update(&mut self, target: &'a Expr, node: Node, op: Operator, operand: &Expr) {
        let adds = matches!(op, Operator::Add | Operator::Sub);
        if let Some(variable) = self.flow.variables.get_mut(&node) {
            variable.assignments += 1;
            variable.is_added_to |= adds;
            let outlives_the_call = !variable.is_local || self.is_parameter(target);
            if adds && is_step(operand) && outlives_the_call && !target.is_subscript_expr() {
                self.flow.counters.extend(self.owner.map(|owner| Counter { node, owner, is_product: false }));
            }
        }
    }

    fn note_work(&mut self, target: &Expr, node: Node) {
        if let Some(variable) = self.flow.variables.get_mut(&node).filter(|_| target.is_name_expr()) {
            variable.worked_out = variable.worked_out.or(self.owner.map(|owner| (target.start(), owner)));
        }
    }

    /// The node that takes what is assigned to `target`.
    fn target(&mut self, target: &'a Expr) -> Node {
        match target {
            Expr::Name(_) | Expr::Attribute(_) => {
                let Some(spot) = self.spot(target) else { return NOWHERE };
                let node = self.node_of(spot);
                let variable = self.flow.variables.entry(node).or_default();
                variable.name = last_name(target).unwrap_or_default();
                variable.is_local = matches!(spot, Spot::Local(..));
                self.flow.mentioned.insert(target.range(), node);
                target.as_attribute_expr().into_iter().for_each(|it| self.expression(&it.value, NOWHERE));
                node
            }
            Expr::Subscript(item) => {
                self.expression(&item.slice, STRUCTURE);
                self.container(&item.value)
            }
            Expr::Starred(rest) => self.target(&rest.value),
            Expr::Tuple(_) | Expr::List(_) => {
                let whole = self.new_node();
                for part in elements(target).unwrap_or_default() {
                    let node = self.computed(part);
                    self.connect(whole, Way::Copy, node);
                }
                whole
            }
            _ => {
                self.expression(target, EFFECT);
                EFFECT
            }
        }
    }

    /// A list that is changed in place. It may have other names, so it counts as read.
    fn container(&mut self, expr: &'a Expr) -> Node {
        let node = self.target(expr);
        self.flow.variables.entry(node).and_modify(|variable| variable.is_read = true);
        if self.is_parameter(expr) {
            self.connect(node, Way::Packed, EFFECT);
        }
        node
    }

    fn computed(&mut self, target: &'a Expr) -> Node {
        let node = self.target(target);
        if let Some(variable) = self.flow.variables.get_mut(&node) {
            variable.assignments += 1;
            variable.computed_at.get_or_insert(target.start());
        }
        node
    }

    fn index(&mut self, target: &'a Expr) -> Node {
        let node = self.computed(target);
        self.flow.variables.entry(node).and_modify(|variable| variable.is_index = true);
        node
    }

    /// Keeps the index of `for i, weight in enumerate(…)` apart from the weight.
    fn iterate(&mut self, target: &'a Expr, iterable: &'a Expr) {
        let arguments = iterable.as_call_expr().map(|call| &*call.arguments.args);
        match (elements(target), last_name(iterable), arguments) {
            (Some([index, item]), Some("enumerate"), Some([items, start @ ..])) => {
                self.index(index);
                start.iter().for_each(|start| self.expression(start, STRUCTURE));
                self.iterate(item, items);
            }
            (None, Some("range"), Some(_)) => {
                let node = self.index(target);
                self.expression(iterable, node);
            }
            (Some([key, item]), Some("items" | "ndenumerate"), Some(_)) => {
                self.computed(key);
                let node = self.computed(item);
                self.expression(iterable, node);
            }
            (Some(targets), Some("zip"), Some(lists)) if targets.len() == lists.len() => {
                targets.iter().zip(lists).for_each(|(target, list)| self.iterate(target, list));
            }
            (Some(_), ..) if elements(iterable).is_some() => {
                self.computed(target);
                elements(iterable).unwrap_or_default().iter().for_each(|item| self.assign(target, item));
            }
            _ => {
                let node = self.computed(target);
                self.expression(iterable, node);
            }
        }
    }
}
