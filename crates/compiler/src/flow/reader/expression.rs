//! Builds the flow through expressions and calls.

use ruff_python_ast::{self as ast, CmpOp, Expr, Operator, Stmt, UnaryOp};
use ruff_text_size::Ranged;

use super::scope::{Definition, Scope, Spot};
use super::{Reader, is_step};
use crate::constants::{elements, number_value};
use crate::flow::{CLOCK, Counter, NOWHERE, Node, STRUCTURE, TEST, Way};
use crate::names::{each_within, last_name, loop_variables};

const CLOCKS: &str = "time clock process_time perf_counter monotonic thread_time time_ns process_time_ns \
    perf_counter_ns monotonic_ns now default_timer";
/// These take positions, sizes, moves or tiles.
const TAKE_STRUCTURE: &str = "range arange zeros ones empty eye reshape seed sleep randint randrange move \
    getCellValue setCellValue insertTile crossBound canInsert canMove getAvailableMoves pop Pool";
/// So do these, after their first argument.
const THEN_TAKE_STRUCTURE: &str = "rot90 roll flip round sample islice combinations permutations enumerate diff tile";
const KEEP_A_NUMBER: &str = "int float abs floor ceil round total_seconds";
const KEEP_A_LIST: &str = "array asarray list tuple set dict zip enumerate reversed copy deepcopy clone flatten ravel \
    tolist choice sample values items map repeat product";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

impl<'a> Reader<'a> {
    /// Lets the value of `expr` go into `to`.
    pub(super) fn expression(&mut self, expr: &'a Expr, to: Node) {
        if number_value(expr).is_some() {
            let fresh = (self.new_node(), self.owner);
            let (node, _) = *self.flow.numbers.entry(expr.range()).or_insert(fresh);
            return self.connect(node, Way::Copy, to);
        }
        match expr {
            Expr::Name(_) => self.read(expr, to),
            Expr::Attribute(attribute) => {
                self.read(expr, to);
                let is_size = matches!(attribute.attr.as_str(), "shape" | "size");
                self.operand(&attribute.value, if is_size { Way::Equality } else { Way::Packed }, to);
            }
            Expr::Subscript(item) => {
                self.expression(&item.value, to);
                // An index that is a test, as in `board[board > LIMIT]`, stops at that test.
                self.expression(&item.slice, STRUCTURE);
            }
            Expr::BinOp(operation) => self.operation(operation, to),
            Expr::UnaryOp(ast::ExprUnaryOp { op: UnaryOp::Not, operand, .. }) => {
                self.operand(operand, Way::Equality, to)
            }
            Expr::Compare(compare) => self.comparison(compare, to),
            Expr::If(choice) => {
                self.operand(&choice.test, Way::Equality, to);
                self.expression(&choice.body, to);
                self.expression(&choice.orelse, to);
            }
            Expr::List(_) | Expr::Tuple(_) => {
                for item in elements(expr).unwrap_or_default() {
                    let is_table = number_value(item).is_some() || elements(item).is_some();
                    self.operand(item, if is_table { Way::Copy } else { Way::Packed }, to);
                }
            }
            Expr::Dict(dict) => {
                dict.iter_keys().flatten().for_each(|key| self.expression(key, STRUCTURE));
                dict.iter_values().for_each(|value| self.expression(value, to));
            }
            Expr::Call(call) => self.call(call, to),
            Expr::Named(walrus) => {
                self.assign(&walrus.target, &walrus.value);
                self.read(&walrus.target, to);
            }
            Expr::Yield(ast::ExprYield { value: Some(value), .. })
            | Expr::YieldFrom(ast::ExprYieldFrom { value, .. }) => self.give_back(value),
            Expr::Lambda(lambda) => {
                let parameters = lambda.parameters.iter().flat_map(|parameters| parameters.iter());
                self.scopes.push(Scope::new(expr.start(), parameters.map(|parameter| parameter.name().as_str())));
                self.operand(&lambda.body, Way::Returned, to);
                self.scopes.pop();
            }
            Expr::Generator(ast::ExprGenerator { elt, generators, .. })
            | Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::DictComp(ast::ExprDictComp { value: elt, generators, .. }) => {
                self.scopes.push(Scope::new(generators[0].start(), loop_variables(generators).iter().copied()));
                for clause in generators {
                    self.iterate(&clause.target, &clause.iter);
                    clause.ifs.iter().for_each(|test| self.expression(test, TEST));
                }
                self.expression(elt, to);
                self.scopes.pop();
            }
            _ => each_within(expr, |inner| {
                let is_whole = std::ptr::eq(inner, expr);
                if !is_whole {
                    self.expression(inner, to);
                }
                is_whole
            }),
        }
    }

    fn operand(&mut self, expr: &'a Expr, way: Way, to: Node) {
        let node = self.through(way, to);
        self.expression(expr, node);
    }

    /// A function stands for its result, and a class for what its objects do unasked.
    fn read(&mut self, expr: &'a Expr, to: Node) {
        let Some(spot) = self.spot(expr) else { return };
        let node = self.node_of(spot);
        self.connect(node, Way::Copy, to);
        self.flow.mentioned.insert(expr.range(), node);
        self.flow.variables.entry(node).or_default().is_read |= !self.is_printing && self.updating != Some(node);
        for definition in self.definitions_of(expr) {
            let functions = match definition {
                Definition::Function(function) => vec![function],
                Definition::Class(class) => methods(class).filter(|method| method.name.ends_with("__")).collect(),
            };
            for id in functions.into_iter().map(|function| function.name.start()) {
                self.flow.mentions.entry(self.owner).or_default().insert(id);
                let result = self.node_of(Spot::Result(id));
                self.connect(result, Way::Copy, to);
            }
        }
    }

    fn operation(&mut self, ast::ExprBinOp { left, op, right, .. }: &'a ast::ExprBinOp, to: Node) {
        let (ways, to) = match op {
            Operator::Mult if elements(left).is_some() => {
                self.expression(right, STRUCTURE);
                return self.expression(left, to);
            }
            Operator::Add | Operator::Sub if is_step(right) => ([Way::Step, Way::Arithmetic], to),
            Operator::Pow => ([Way::Base, Way::Exponent], to),
            Operator::Div | Operator::FloorDiv => ([Way::Arithmetic, Way::Divisor], to),
            Operator::LShift | Operator::RShift | Operator::Mod => ([Way::Copy; 2], STRUCTURE),
            _ => ([Way::Arithmetic; 2], to),
        };
        self.operand(left, ways[0], to);
        self.operand(right, ways[1], to);
    }

    fn comparison(&mut self, compare: &'a ast::ExprCompare, to: Node) {
        let is_order = compare.ops.iter().any(|op| matches!(op, CmpOp::Lt | CmpOp::LtE | CmpOp::Gt | CmpOp::GtE));
        let mut previous = None;
        for side in [&*compare.left].into_iter().chain(&compare.comparators) {
            let node = self.through(if is_order { Way::Order } else { Way::Equality }, to);
            self.expression(side, node);
            self.flow.comparisons.extend(previous.replace(node).map(|previous| [previous, node]));
        }
    }

    fn call(&mut self, call: &'a ast::ExprCall, to: Node) {
        let definitions = self.definitions_of(&call.func);
        if definitions.is_empty() {
            return self.library_call(call, to);
        }
        self.expression(&call.func, to);
        let arguments = call.arguments.args.iter().map(|value| (None, value));
        let keywords = call.arguments.keywords.iter().map(|it| (Some(it.arg.as_deref().unwrap_or("**")), &it.value));
        let takers: Vec<_> = definitions.into_iter().map(|definition| self.parameters(definition, call)).collect();
        let mut given = Vec::new();
        for (place, (keyword, value)) in arguments.chain(keywords).enumerate() {
            self.note_counter(value);
            let node = self.new_node();
            self.expression(value, node);
            for parameters in &takers {
                let taker = match keyword {
                    Some(keyword) => parameters.iter().find(|(name, _)| *name == keyword),
                    None => parameters.get(place).filter(|_| !value.is_starred_expr()),
                };
                let Some(&(name, parameter)) = taker else {
                    self.connect(node, Way::Arithmetic, to);
                    parameters.iter().for_each(|&(_, parameter)| self.connect(node, Way::Packed, parameter));
                    continue;
                };
                self.connect(node, Way::Copy, parameter);
                self.flow.arguments.insert(value.range(), name);
                given.push(parameter);
            }
        }
        self.left_out.extend(takers.iter().flatten().map(|&(_, node)| node).filter(|node| !given.contains(node)));
        self.given.extend(given);
    }

    /// Those that the arguments of this call go to, in order.
    fn parameters(&mut self, definition: Definition<'a>, call: &'a ast::ExprCall) -> Vec<(&'a str, Node)> {
        let function = match definition {
            Definition::Function(function) => function,
            Definition::Class(class) => match methods(class).find(|method| method.name.as_str() == "__init__") {
                Some(function) => function,
                // A data class takes its fields.
                None => {
                    let fields = class.body.iter().filter_map(|field| last_name(&field.as_ann_assign_stmt()?.target));
                    return fields.map(|name| (name, self.node_of(Spot::Attribute(name)))).collect();
                }
            },
        };
        let names = || function.parameters.iter_non_variadic_params().map(|parameter| parameter.name().as_str());
        let receiver = call.func.as_attribute_expr().map(|method| self.definitions_of(&method.value));
        let is_bound = match (names().next(), definition) {
            (_, Definition::Class(_)) | (Some("cls"), _) => true,
            (Some("self"), _) => receiver.is_some_and(|classes| classes.is_empty()),
            _ => false,
        };
        let id = function.name.start();
        names().skip(usize::from(is_bound)).map(|name| (name, self.node_of(Spot::Local(id, name)))).collect()
    }

    /// As in `search(child, depth - 1, odds * 0.9)`.
    fn note_counter(&mut self, argument: &'a Expr) {
        let (Expr::BinOp(operation), Some(owner)) = (argument, self.owner) else { return };
        let is_product = match operation.op {
            Operator::Add | Operator::Sub if is_step(&operation.right) => false,
            Operator::Mult | Operator::Div => true,
            _ => return,
        };
        for operand in [&*operation.left, &*operation.right] {
            if let Some(spot) = self.spot(operand).filter(|_| self.is_parameter(operand)) {
                let node = self.node_of(spot);
                self.flow.counters.push(Counter { node, owner, is_product });
            }
        }
    }

    fn library_call(&mut self, call: &'a ast::ExprCall, to: Node) {
        let name = last_name(&call.func).unwrap_or_default();
        let receiver = call.func.as_attribute_expr().map(|method| &*method.value);
        let arguments = &*call.arguments.args;
        if is_among(CLOCKS, name) && arguments.is_empty() {
            return self.connect(CLOCK, Way::Copy, to);
        }
        if matches!(name, "insertTile" | "setCellValue") {
            self.flow.spawners.extend(self.owner);
        }
        let was_printing = self.is_printing;
        self.is_printing |= matches!(name, "print" | "pprint" | "debug" | "info");
        let into = match (name, receiver) {
            _ if self.is_printing => NOWHERE,
            ("append" | "extend" | "add" | "update", Some(list)) if arguments.len() == 1 => {
                let list = self.container(list);
                self.through(Way::Packed, list)
            }
            ("len" | "count" | "index" | "count_nonzero" | "array_equal" | "any" | "all", _) => {
                self.through(Way::Equality, to)
            }
            ("argmax" | "argmin" | "argsort" | "sort", _) => self.through(Way::Order, to),
            ("max" | "min" | "sorted", _) => {
                let node = self.through(Way::Order, to);
                self.connect(node, Way::Copy, to);
                node
            }
            _ if is_among(KEEP_A_NUMBER, name) => to,
            _ if is_among(KEEP_A_LIST, name) => self.through(Way::Packed, to),
            _ => self.through(Way::Arithmetic, to),
        };
        self.expression(&call.func, into);
        for (place, argument) in arguments.iter().enumerate() {
            match (name, place) {
                _ if is_among(TAKE_STRUCTURE, name) => self.expression(argument, STRUCTURE),
                (_, 1..) if is_among(THEN_TAKE_STRUCTURE, name) => self.expression(argument, STRUCTURE),
                ("full" | "get" | "insert", 0) => self.expression(argument, STRUCTURE),
                ("pow" | "power", 0) => self.operand(argument, Way::Base, to),
                ("pow" | "power", 1) => self.operand(argument, Way::Exponent, to),
                ("log", 1) => self.operand(argument, Way::Divisor, to),
                _ => self.expression(argument, into),
            }
        }
        for keyword in &call.arguments.keywords {
            match keyword.arg.as_deref() {
                Some("key") => self.operand(&keyword.value, Way::Order, to),
                Some("axis" | "k" | "shape" | "size" | "repeat") => self.expression(&keyword.value, STRUCTURE),
                _ => self.expression(&keyword.value, into),
            }
        }
        self.is_printing = was_printing;
    }
}

fn methods(class: &ast::StmtClassDef) -> impl Iterator<Item = &ast::StmtFunctionDef> {
    class.body.iter().filter_map(Stmt::as_function_def_stmt)
}
