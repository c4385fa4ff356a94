//! Where things are in one revision. Each kind of index is a type, so that a passage's cannot stand
//! in for a document's. Unlike an id, an index means nothing in another revision.

use std::ops::{Add, Index, IndexMut, Range, Sub};

use crate::{Document, PassageStart};

/// The indexes of a range, in order.
type Indexes<I> = std::iter::Map<Range<usize>, fn(usize) -> I>;

/// What a range of plain numbers can do, for a range of indexes.
pub trait IndexRange<I> {
    /// Its indexes, in order.
    fn each(&self) -> Indexes<I>;

    /// The same range, for slicing.
    fn plain(&self) -> Range<usize>;
}

macro_rules! list_index {
    ($(#[$doc:meta])* $name:ident, [$($generic:ident)?] $item:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The index of a list's first item.
            pub const FIRST: Self = Self(0);
            /// A range that covers a list of any length.
            pub const ALL: Range<Self> = Self(0)..Self(u32::MAX);

            /// The index before this one, if there is one.
            pub fn previous(self) -> Option<Self> {
                self.0.checked_sub(1).map(Self)
            }

            /// The index of the item that has `count` before it.
            pub fn new(count: usize) -> Self {
                Self(count as u32)
            }

            /// How many items come before it.
            pub fn get(self) -> usize {
                self.0 as usize
            }

            /// Each of `items` after its index.
            pub fn numbering<T: IntoIterator>(items: T) -> impl Iterator<Item = (Self, T::Item)> {
                (0..).map(Self).zip(items)
            }
        }

        impl IndexRange<$name> for Range<$name> {
            fn each(&self) -> Indexes<$name> {
                self.plain().map($name::new)
            }

            fn plain(&self) -> Range<usize> {
                self.start.get()..self.end.get()
            }
        }

        impl Add<usize> for $name {
            type Output = Self;

            fn add(self, count: usize) -> Self {
                Self::new(self.get() + count)
            }
        }

        impl Sub<usize> for $name {
            type Output = Self;

            fn sub(self, count: usize) -> Self {
                Self::new(self.get() - count)
            }
        }

        list_index!(@into $name, [$($generic)?] [$item], $item);
        list_index!(@into $name, [$($generic)?] Vec<$item>, $item);
    };
    (@into $name:ident, [$($generic:ident)?] $list:ty, $item:ty) => {
        impl<$($generic)?> Index<$name> for $list {
            type Output = $item;

            fn index(&self, index: $name) -> &$item {
                &self[index.get()]
            }
        }

        impl<$($generic)?> IndexMut<$name> for $list {
            fn index_mut(&mut self, index: $name) -> &mut $item {
                &mut self[index.get()]
            }
        }
    };
}

list_index! {
    /// A file's place in a catalog, which lists them in the order of their paths. It indexes any
    /// list that has an item for each file.
    FileIndex, [T] T
}
list_index! {
    /// A document's place in its file.
    DocumentIndex, [] (u64, Document)
}
list_index! {
    /// A passage's place in its file.
    PassageIndex, [] PassageStart
}

/// Where a passage is in the work. Places compare by file, and then in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The file that holds it.
    pub file: FileIndex,
    /// Which of that file's passages it is.
    pub passage: PassageIndex,
}
