// What the linker needs to know of Rust's standard library, and of the extractors of its web frameworks.
import { words } from '../forms.ts';
import type { Linking } from '../language.ts';

/** A value of one of these types is treated as the value inside it. */
export const SMART_POINTERS = words(
  'Box Arc Rc Pin Cow MutexGuard Ref RefMut LazyLock Lazy State Json Form Data Query Extension',
);

/** These have methods of their own, and do not pass on those of their elements. */
export const COLLECTIONS =
  /^(?:Option|Result|Vec|VecDeque|BinaryHeap|PhantomData|Mutex|RwLock|\w*(?:Map|Set|Cell|Iter|Iterator|Sender|Receiver))$/;

export const LIBRARY: Linking['library'] = {
  element: words(
    'unwrap expect unwrap_or unwrap_or_else unwrap_or_default borrow borrow_mut remove or_insert or_insert_with or_default get_or_init into_inner',
  ),
  same: words(
    'iter iter_mut into_iter as_ref as_mut as_deref as_slice take skip chain peekable peek drain collect to_vec get get_mut first last last_mut next nth pop pop_front pop_back find filter rev values values_mut into_values entry cloned copied ok ok_or ok_or_else or_else map_err context with_context lock read write recv upgrade',
  ),
  mapping: ['map'],
  wrappers: SMART_POINTERS,
  results: {
    lock: 'Guard',
    read: 'Guard',
    write: 'Guard',
    to_string: 'String',
    to_lowercase: 'String',
    as_str: '',
    trim: '',
    format: 'String',
    len: '',
    as_bytes: '',
    as_os_str: '',
  },
};
