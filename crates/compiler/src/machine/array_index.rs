//! Indices, slices and masks of numpy's arrays, to read and to write.

use std::rc::Rc;

use super::array::{Array, Block, broadcast_place};
use super::library::Module;
use super::value::{Item, Kind, Num, Seq, Value};
use super::{Machine, Step};
use crate::graph::{NodeId, Unary};

impl<'a> Machine<'a> {
    pub(super) fn array_item(&mut self, array: &Rc<Array>, index: &Value<'a>) -> Step<Value<'a>> {
        if let Some(mask) = self.mask(array, index)? {
            let elements = self.elements(array)?;
            let picked = elements
                .items()
                .iter()
                .zip(mask)
                .map(|(item, picked)| Item { when: self.graph.and(item.when, picked), value: item.value.clone() });
            let elements: Seq = picked.collect();
            return self.new_array(Block { shape: vec![elements.items().len()], elements });
        }
        if !self.has_fixed_shape(array) {
            let elements = self.elements(array)?.into();
            return match self.get_item(&elements, index)? {
                Value::Tuple(slice) => {
                    self.new_array(Block { shape: vec![slice.items().len()], elements: (*slice).clone() })
                }
                element => Ok(element),
            };
        }
        self.with_view(array, index, &mut |machine, view| match view.shape.is_empty() {
            true => Ok(machine.contents(view.buffer).items()[view.places[0]].value.clone()),
            false => Ok(Value::Array(Rc::new(view))),
        })
    }

    /// The conditions in `index`, if it is an array of bools with this array's shape.
    fn mask(&mut self, array: &Array, index: &Value<'a>) -> Step<Option<Vec<NodeId>>> {
        let Value::Array(mask) = index else { return Ok(None) };
        if mask.kind != Kind::Bool || mask.shape != array.shape {
            return self.refuse_with("an array as an index", "loop over the indices");
        }
        let mut blocks = [self.block_of(index)?, Block { shape: array.shape.clone(), elements: self.elements(array)? }];
        self.align_masked(&mut blocks)?;
        blocks[0].elements.values().map(|flag| self.truth(&flag)).collect::<Step<_>>().map(Some)
    }

    /// Hands the view that `index` picks to `body`: once for each that it may be, if it depends on the board.
    fn with_view(
        &mut self,
        array: &Array,
        index: &Value<'a>,
        body: &mut dyn FnMut(&mut Self, Array) -> Step<Value<'a>>,
    ) -> Step<Value<'a>> {
        let indices: Vec<Value> = match index {
            Value::Tuple(indices) if indices.is_fixed() => indices.values().collect(),
            _ => vec![index.clone()],
        };
        if indices.len() > array.shape.len() {
            return self.refuse("an array with more indices than axes");
        }
        self.spend(array.places.len() / 16)?;
        let whole = Array { places: array.places.clone(), shape: array.shape.clone(), ..*array };
        self.narrow(whole, 0, &indices, body)
    }

    fn narrow(
        &mut self,
        view: Array,
        axis: usize,
        indices: &[Value<'a>],
        body: &mut dyn FnMut(&mut Self, Array) -> Step<Value<'a>>,
    ) -> Step<Value<'a>> {
        let [index, rest @ ..] = indices else { return body(self, view) };
        let size = view.shape[axis];
        let inner: usize = view.shape[axis + 1..].iter().product();
        let keeping = |kept: &[usize], new_axis: Option<usize>| {
            let sheets = view.places.chunks((size * inner).max(1));
            let places = sheets.flat_map(|sheet| kept.iter().flat_map(move |row| &sheet[row * inner..][..inner]));
            let mut shape = view.shape.clone();
            shape.splice(axis..=axis, new_axis);
            Array { places: places.copied().collect(), shape, ..view }
        };
        match index {
            Value::Slice(bounds) => {
                let all = Seq::of((0..size).map(|row| self.int(row as f64)).collect::<Vec<_>>());
                let kept = self.slice(&all, bounds)?;
                if !kept.is_fixed() {
                    return self.refuse("a slice of an array that depends on the board");
                }
                let kept = self.sizes(&kept.into())?;
                self.narrow(keeping(&kept, Some(kept.len())), axis + 1, rest, body)
            }
            Value::Num(Num { kind: Kind::Bool, .. }) | Value::None | Value::Native(_) => {
                self.refuse("this array index")
            }
            Value::Array(_) | Value::List(_) | Value::Tuple(_) => {
                self.refuse_with("a list as an index", "loop over the indices")
            }
            _ => {
                let index = self.index(index)?;
                let length = self.graph.number(size as f64);
                let index = self.checked_index(index, length, "array index")?;
                if let Some(row) = self.graph.constant(index) {
                    return self.narrow(keeping(&[row as usize], None), axis, rest, body);
                }
                self.make_room(size)?;
                let rows: Vec<usize> = (0..size).filter(|&row| self.graph.facts(index).allows(row as f64)).collect();
                let rows_as_nodes: Vec<NodeId> = rows.iter().map(|&row| self.graph.number(row as f64)).collect();
                let hits: Vec<NodeId> = rows_as_nodes.into_iter().map(|row| self.graph.equal(index, row)).collect();
                self.fork(&hits, &mut |machine, hit| machine.narrow(keeping(&[rows[hit]], None), axis, rest, body))
            }
        }
    }

    /// Whole numbers that no board changes, such as a shape.
    pub(super) fn sizes(&mut self, numbers: &Value<'a>) -> Step<Vec<usize>> {
        let mut sizes = Vec::new();
        for number in self.collect(numbers)?.items() {
            let size = self.integer(&number.value, "is the size of an array")?;
            match self.graph.constant(size) {
                Some(size) if size >= 0.0 && number.when == NodeId::ONE => sizes.push(size as usize),
                _ => return self.refuse("this shape of an array"),
            }
        }
        Ok(sizes)
    }

    pub(super) fn set_array_item(&mut self, array: &Rc<Array>, index: &Value<'a>, value: &Value<'a>) -> Step<()> {
        if let Value::Array(_) = index {
            self.mask(array, index)?;
            let arguments = vec![Value::Array(array.clone()), index.clone(), value.clone()];
            let new = self.call_library(Module::Numpy, "_with_masked", arguments)?;
            return self.fill(array, &new);
        }
        self.with_view(array, index, &mut |machine, view| machine.fill(&view, value).map(|()| Value::None)).map(drop)
    }

    /// The result of `+=` or its kin, which numpy does not round to fit.
    pub(super) fn overwrite_array(&mut self, array: &Array, value: &Value<'a>) -> Step<()> {
        match value {
            Value::Array(new) if new.kind == array.kind => self.fill(array, value),
            _ => self.refuse_with("this change of an array's type", "write `a = a * b` for `a *= b`"),
        }
    }

    fn fill(&mut self, view: &Array, value: &Value<'a>) -> Step<()> {
        let source = self.block_of(value)?;
        if !self.has_fixed_shape(view) || !source.elements.is_fixed() || view.kind == Kind::Either {
            return self.refuse("changing an array whose length or type depends on the board");
        }
        if self.maybe_shared.contains(&view.buffer) {
            return self.leave_to_numpy(
                "changing an array that numpy may or may not have copied",
                "use `flatten()`, which always copies",
            );
        }
        let mut axes = source.shape.iter().rev().zip(view.shape.iter().rev());
        if source.shape.len() > view.shape.len() || axes.any(|(&own, &size)| own != 1 && own != size) {
            return self.refuse("an assignment to an array of another shape");
        }
        self.spend(view.places.len())?;
        for (index, &place) in view.places.iter().enumerate() {
            let number =
                self.number(&source.elements.items()[broadcast_place(&source.shape, &view.shape, index)].value)?;
            let node = match view.kind {
                Kind::Bool => self.graph.nonzero(number.node),
                Kind::Int => self.graph.unary(Unary::Trunc, number.node),
                _ => number.node,
            };
            *self.contents_mut(view.buffer)?.value_mut(place) = Value::Num(Num { node, kind: view.kind, numpy: true });
        }
        Ok(())
    }
}
