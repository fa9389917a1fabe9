//! Memory: separate objects, each with an address and bytes that remember what was stored.

use std::sync::Arc;

use super::value::{Marks, Origin, Scalar, mask};
use super::{Going, Stop};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(u32);

impl ObjectId {
    pub const NONE: Self = Self(0);
}

/// Eight bits of a [`Scalar`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Byte {
    bits: u8,
    undef: u8,
    loose: u8,
    marks: Marks,
    object: ObjectId,
    origin: Origin,
}

impl From<Scalar> for Byte {
    fn from(Scalar { bits, undef, loose, marks, object, origin }: Scalar) -> Self {
        Self { bits: bits as u8, undef: undef as u8, loose: loose as u8, marks, object, origin }
    }
}

impl From<Byte> for Scalar {
    fn from(Byte { bits, undef, loose, marks, object, origin }: Byte) -> Self {
        Self { bits: bits.into(), undef: undef.into(), loose: loose.into(), marks, object, origin }
    }
}

/// Whose an object is. Unless it is local, this also tells which object of another run it is.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Home {
    /// These come first, so their ids and addresses are the same in every run.
    Argument(ObjectId),
    /// A global, or what an external function returned, by its label.
    Outside(Arc<str>),
    /// On the stack or the heap.
    Local,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Live,
    Constant,
    /// A function or a block.
    Code,
    /// A variable that is defined in another module, or too large to hold.
    Unknown,
    /// On the stack, outside its `llvm.lifetime` markers.
    Dormant,
    Dead,
}

#[derive(Debug)]
pub struct Object {
    pub home: Home,
    pub label: Arc<str>,
    pub address: u64,
    pub size: u64,
    pub align: u64,
    pub state: State,
    pub bytes: Vec<Byte>,
    /// External functions cannot count on seeing it: it is `noalias`, or internal to the module.
    pub is_private: bool,
    /// Its address may be that of another object, or null.
    pub may_share_address: bool,
    /// An external function was given it, and might have filled it.
    pub is_lent: bool,
}

#[derive(Debug)]
pub struct Memory {
    /// In order of address.
    objects: Vec<Object>,
    next_address: u64,
    last_address: u64,
    used: u64,
    limit: u64,
}

/// No object lies below this address.
pub const NULL_PAGE: u64 = 4096;

impl Memory {
    pub fn new(pointer_width: u32, limit: u64) -> Self {
        let last_address = mask(pointer_width.min(64) - 1) as u64;
        Self { objects: Vec::new(), next_address: NULL_PAGE, last_address, used: 0, limit }
    }

    pub fn next_id(&self) -> ObjectId {
        ObjectId(self.objects.len() as u32 + 1)
    }

    pub fn has_room_for(&self, size: u64) -> bool {
        self.used.saturating_add(size) <= self.limit
    }

    pub fn charge(&mut self, size: u64) -> Going<()> {
        if !self.has_room_for(size) {
            return Err(Stop::Limit(format!("it needs more than {} bytes of memory", self.limit)));
        }
        self.used += size;
        Ok(())
    }

    pub fn refund(&mut self, size: u64) {
        self.used -= size;
    }

    /// Returns a pointer to the new object.
    pub fn allocate(
        &mut self,
        home: Home,
        label: Arc<str>,
        size: u64,
        align: u64,
        fill: Byte,
    ) -> Going<Scalar> {
        /// What is kept of an object after its death is never refunded.
        const HEADER: u64 = 8;
        self.charge(size.saturating_add(HEADER))?;
        // An odd multiple, so that no access gets away with more alignment than was promised.
        let address = self.next_address.next_multiple_of(align) | align;
        self.next_address = address + size + 1;
        if self.next_address > self.last_address {
            return Err(Stop::Limit("it has used up the address space".into()));
        }
        let object = self.next_id();
        self.objects.push(Object {
            home,
            label,
            address,
            size,
            align,
            state: State::Live,
            bytes: vec![fill; size as usize],
            is_private: false,
            may_share_address: false,
            is_lent: false,
        });
        Ok(Scalar { object, ..Scalar::exact(address.into()) })
    }

    pub fn initialise(&mut self, object: ObjectId, bytes: &[u8]) {
        for (seat, &bits) in self[object].bytes.iter_mut().zip(bytes) {
            *seat = Byte { bits, ..Byte::default() };
        }
    }

    pub fn free(&mut self, object: ObjectId) {
        self[object].state = State::Dead;
        let size = std::mem::take(&mut self[object].bytes).len();
        self.refund(size as u64);
    }

    pub fn get(&self, object: ObjectId) -> Option<&Object> {
        self.objects.get((object.0 as usize).checked_sub(1)?)
    }

    /// The object that an address without provenance lies in.
    pub fn object_at(&self, address: u128) -> Option<ObjectId> {
        let count = self.objects.partition_point(|object| u128::from(object.address) <= address);
        let id = ObjectId(count as u32);
        self.get(id).filter(|object| address < (object.address + object.size).into()).map(|_| id)
    }

    /// How far a pointer is from the start of its object.
    pub fn offset(&self, pointer: Scalar) -> i128 {
        let start = self.get(pointer.object).map_or(0, |object| object.address);
        pointer.bits.wrapping_sub(start.into()) as i128
    }

    /// As a plain number. Where an object lies is a choice, unless the caller made it.
    pub fn exposed(&self, scalar: Scalar, width: u32, pointer_width: u32) -> Scalar {
        let loose = match self.get(scalar.object) {
            None => return scalar,
            Some(Object { home: Home::Argument(_), .. }) => 0,
            Some(object) if width == pointer_width => !u128::from(object.align - 1),
            Some(_) => u128::MAX,
        };
        Scalar { loose: (scalar.loose | loose) & mask(width), object: ObjectId::NONE, ..scalar }
    }
}

impl std::ops::Index<ObjectId> for Memory {
    type Output = Object;

    fn index(&self, object: ObjectId) -> &Object {
        &self.objects[object.0 as usize - 1]
    }
}

impl std::ops::IndexMut<ObjectId> for Memory {
    fn index_mut(&mut self, object: ObjectId) -> &mut Object {
        &mut self.objects[object.0 as usize - 1]
    }
}
