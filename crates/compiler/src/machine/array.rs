//! numpy's arrays: shapes and broadcasting. Its functions are in `library/numpy.py`.

use std::rc::Rc;

use super::store::Slot;
use super::value::{Item, Kind, Num, Seq, Value};
use super::{Machine, Step};

/// A view of a buffer of numbers. An array that a mask picked has one axis, and elements with conditions.
pub(super) struct Array {
    pub buffer: Slot,
    /// Where in the buffer each element is, row by row.
    pub places: Vec<usize>,
    /// At least one axis.
    pub shape: Vec<usize>,
    pub kind: Kind,
    /// Whether numpy is known to lay the buffer out as it is here. That decides if a new shape is a view or a copy.
    pub has_known_layout: bool,
}

impl Array {
    pub fn rows(&self) -> usize {
        self.shape[0]
    }

    /// Whether numpy lays out row by row what it computes from this array. After a transposed one it does not.
    fn is_row_major(&self) -> bool {
        self.shape.len() == 1 || self.has_known_layout && self.places.is_sorted()
    }

    /// Whether a fixed step along each axis reaches all of these places, which numpy needs of a view.
    fn has_strides(&self) -> bool {
        let mut inner = 1;
        self.shape.iter().rev().all(|&size| {
            let steps = self.places.chunks(inner * size).flat_map(move |sheet| sheet.iter().zip(&sheet[inner..]));
            let mut steps = steps.map(|(&here, &next)| next.wrapping_sub(here));
            let first = steps.next();
            inner *= size;
            steps.all(|step| Some(step) == first)
        })
    }
}

/// The numbers of an array, a nested list or a lone number, row by row.
pub(super) struct Block<'a> {
    pub shape: Vec<usize>,
    pub elements: Seq<'a>,
}

/// The element of `shape` that the element `place` of the broadcast shape `to` reads.
pub(super) fn broadcast_place(shape: &[usize], to: &[usize], mut place: usize) -> usize {
    let mut source = 0;
    let mut stride = 1;
    for (&own, &size) in shape.iter().rev().zip(to.iter().rev()) {
        source += place % size % own * stride;
        stride *= own;
        place /= size;
    }
    source
}

impl<'a> Machine<'a> {
    pub(super) fn has_fixed_shape(&self, array: &Array) -> bool {
        self.contents(array.buffer).is_fixed()
    }

    pub(super) fn elements(&mut self, array: &Array) -> Step<Seq<'a>> {
        self.make_room(array.places.len())?;
        let buffer = self.contents(array.buffer);
        if !buffer.is_fixed() {
            return Ok((*buffer).clone());
        }
        Ok(array.places.iter().map(|&place| buffer.items()[place].clone()).collect())
    }

    pub(super) fn block_of(&mut self, value: &Value<'a>) -> Step<Block<'a>> {
        match value {
            Value::Num(_) => Ok(Block { shape: Vec::new(), elements: Seq::of([value.clone()]) }),
            Value::Array(array) => Ok(Block { shape: array.shape.clone(), elements: self.elements(array)? }),
            Value::Generator(generator) if generator.flat().is_some() => self.block_of(&value.flat_as_array()),
            Value::List(_) | Value::Tuple(_) => {
                let rows = self.collect(value)?;
                if rows.items().iter().all(|row| matches!(row.value, Value::Num(_))) {
                    self.make_room(rows.items().len())?;
                    return Ok(Block { shape: vec![rows.items().len()], elements: (*rows).clone() });
                }
                let mut blocks = Vec::new();
                for row in rows.values() {
                    blocks.push(self.deeper(|machine| machine.block_of(&row))?);
                }
                if !rows.is_fixed() || blocks.iter().any(|row| row.shape != blocks[0].shape || !row.elements.is_fixed())
                {
                    return self.refuse("an array of rows whose number or length may differ");
                }
                let shape = [&[blocks.len()], &blocks[0].shape[..]].concat();
                self.make_room(shape.iter().product())?;
                Ok(Block { shape, elements: Seq::of(blocks.iter().flat_map(|row| row.elements.values())) })
            }
            _ => self.refuse(&format!("an array made from this {}", value.type_name())),
        }
    }

    /// A new array, or a numpy scalar if there is no axis. Its kind is the widest among its numbers.
    pub(super) fn new_array(&mut self, block: Block<'a>) -> Step<Value<'a>> {
        let Block { shape, mut elements } = block;
        let numbers = elements.values().map(|value| self.number(&value)).collect::<Step<Vec<Num>>>()?;
        let kind = numbers.iter().map(|number| number.kind).max().unwrap_or(Kind::Float);
        for (place, number) in numbers.iter().enumerate() {
            *elements.value_mut(place) = Value::Num(Num { node: number.node, kind, numpy: true });
        }
        if shape.is_empty() {
            return Ok(elements.items()[0].value.clone());
        }
        self.make_room(numbers.len())?;
        let shape = if shape.len() == 1 { vec![numbers.len()] } else { shape };
        let buffer = self.allocate(elements.into())?;
        Ok(Value::Array(Rc::new(Array {
            buffer,
            places: (0..numbers.len()).collect(),
            shape,
            kind,
            has_known_layout: true,
        })))
    }

    /// As [`Self::new_array`], for a result that numpy lays out like its operands.
    pub(super) fn new_array_like(&mut self, block: Block<'a>, operands: &[Value<'a>]) -> Step<Value<'a>> {
        let is_row_major = |operand: &Value| match operand {
            Value::Array(array) => array.is_row_major(),
            Value::Choice(_) => false,
            _ => true,
        };
        let mut new = self.new_array(block)?;
        if let Value::Array(array) = &mut new
            && let Some(array) = Rc::get_mut(array)
        {
            array.has_known_layout = array.shape.len() == 1 || operands.iter().all(is_row_major);
            // Some versions of numpy make an array of `flat` without copying, whatever they are asked.
            for operand in operands {
                if let (Value::Generator(_), Value::Array(source)) = (operand, operand.flat_as_array()) {
                    self.maybe_shared.extend([source.buffer, array.buffer]);
                }
            }
        }
        Ok(new)
    }

    /// The same elements in another shape: a view where numpy gives one, and else a copy.
    pub(super) fn reshaped(&mut self, array: &Array, shape: Vec<usize>, needs_no_gaps: bool) -> Step<Value<'a>> {
        let size = shape.iter().fold(1_usize, |size, &axis| size.saturating_mul(axis));
        if size != array.places.len() || size == 0 || shape.is_empty() {
            return self.refuse("this shape of an array");
        }
        let view = Array { places: array.places.clone(), shape, ..*array };
        let has_no_gaps = view.places.windows(2).all(|pair| pair[1] == pair[0] + 1);
        if array.has_known_layout && if needs_no_gaps { has_no_gaps } else { view.has_strides() } {
            return Ok(Value::Array(Rc::new(view)));
        }
        let block = Block { elements: self.elements(&view)?, shape: view.shape };
        let copy = self.new_array(block)?;
        if let (Value::Array(copy), false) = (&copy, array.has_known_layout) {
            self.maybe_shared.extend([array.buffer, copy.buffer]);
        }
        Ok(copy)
    }

    /// Applies `op` to the elements of the operands, broadcast against each other.
    pub(super) fn elementwise(
        &mut self,
        operands: &[Value<'a>],
        op: &mut dyn FnMut(&mut Self, &[Value<'a>]) -> Step<Value<'a>>,
    ) -> Step<Value<'a>> {
        let mut blocks = Vec::new();
        for operand in operands {
            let block = self.block_of(operand)?;
            let array = self.new_array(block)?;
            blocks.push(self.block_of(&array)?);
        }
        self.align_masked(&mut blocks)?;
        let shape = self.broadcast_shape(&blocks)?;
        let size = shape.iter().fold(1_usize, |size, &axis| size.saturating_mul(axis));
        self.make_room(size)?;
        let mut items = Vec::new();
        for place in 0..size {
            let inputs =
                blocks.iter().map(|block| &block.elements.items()[broadcast_place(&block.shape, &shape, place)]);
            let (conditions, values): (Vec<_>, Vec<_>) = inputs.map(|item| (item.when, item.value.clone())).unzip();
            let when = self.all_of(&conditions);
            let value =
                self.branch(when, &mut |machine, there| if there { op(machine, &values) } else { Ok(Value::None) })?;
            // Only the number matters: where there is none, the element is not there.
            let value = match value {
                Value::Choice(choices) => choices[0].value.clone(),
                Value::None => continue,
                value => value,
            };
            items.push(Item { when, value });
        }
        let packed = blocks.iter().all(|block| block.elements.is_packed());
        let elements = if packed { Seq::packed(items) } else { items.into_iter().collect() };
        self.new_array_like(Block { shape, elements }, operands)
    }

    /// An array whose length depends on the board goes only with numbers, and with arrays that the same mask picked.
    pub(super) fn align_masked(&mut self, blocks: &mut [Block<'a>]) -> Step<()> {
        let conditions = |block: &Block| block.elements.items().iter().map(|item| item.when).collect::<Vec<_>>();
        let Some(mask) = blocks.iter().find(|block| !block.elements.is_fixed()).map(conditions) else { return Ok(()) };
        if blocks.iter().any(|block| !block.shape.is_empty() && (block.shape.len() > 1 || conditions(block) != mask)) {
            return self.refuse_with("arithmetic on arrays whose lengths may differ", "loop over `zip` of them");
        }
        Ok(())
    }

    fn broadcast_shape(&mut self, blocks: &[Block<'a>]) -> Step<Vec<usize>> {
        let mut shape = vec![1; blocks.iter().map(|block| block.shape.len()).max().unwrap_or(0)];
        for block in blocks {
            for (size, &own) in shape.iter_mut().rev().zip(block.shape.iter().rev()) {
                if *size == 1 {
                    *size = own;
                } else if own != 1 && own != *size {
                    return self.raise("ValueError: operands could not be broadcast together");
                }
            }
        }
        Ok(shape)
    }
}
