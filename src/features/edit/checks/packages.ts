// For each family of languages: which imports mean the project's own files, and which package any other one needs.
import { builtinModules } from 'node:module';
import type { Ecosystem } from '../../brief/manifests/manifest.ts';

export interface PackageRules {
  ecosystem: Ecosystem;
  isRelative(specifier: string): boolean;
  /** Gives nothing for the standard library, and for whatever is no package. */
  packageOf(specifier: string): string | undefined;
  provides(declared: string, wanted: string): boolean;
}

const PYTHON_LIBRARY = new Set(
  `abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii
  bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall
  compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime
  dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput
  fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html
  http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging
  lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath
  nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform
  plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue quopri random re
  readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtpd
  smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string
  stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios test
  textwrap this threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle types typing
  unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc
  zipapp zipfile zipimport zlib zoneinfo setuptools pkg_resources typing_extensions`.split(/\s+/),
);

/** Modules whose distribution does not have their name as one of its words. */
const DISTRIBUTIONS = new Map(
  Object.entries({
    pil: 'pillow',
    bs4: 'beautifulsoup4',
    cv2: 'opencv',
    sklearn: 'scikit-learn',
    skimage: 'scikit-image',
    attr: 'attrs',
    git: 'gitpython',
    crypto: 'pycryptodome',
    mysqldb: 'mysqlclient',
    grpc: 'grpcio',
    google: 'protobuf',
    'rest-framework': 'djangorestframework',
  }),
);

export const PACKAGE_RULES: Record<string, PackageRules> = {
  javascript: {
    ecosystem: 'npm',
    isRelative: (specifier) => /^\.\.?(?:\/|$)/.test(specifier),
    packageOf(specifier) {
      const name = /^((?:@[\w.-]+\/)?[a-z0-9][\w.-]*)(?:\/|$)/i.exec(specifier)?.[1];
      return name && !builtinModules.includes(name) && name !== 'bun' ? name : undefined;
    },
    provides: (declared, wanted) => declared === wanted || declared === `@types/${wanted.replace(/^@(.*)\//, '$1__')}`,
  },
  python: {
    ecosystem: 'pypi',
    isRelative: (specifier) => specifier.startsWith('.'),
    packageOf(specifier) {
      const [name = ''] = specifier.split('.');
      return /^[a-z]/i.test(name) && !PYTHON_LIBRARY.has(name) ? name : undefined;
    },
    provides(declared, module) {
      const wanted = module.toLowerCase().replaceAll('_', '-');
      const names = [wanted, `py${wanted}`, `${wanted}py`, DISTRIBUTIONS.get(wanted) ?? wanted];
      return names.some((name) => `-${declared.toLowerCase().replaceAll('_', '-')}-`.includes(`-${name}-`));
    },
  },
  go: {
    ecosystem: 'go',
    isRelative: () => false,
    packageOf: (specifier) => (/^[^/]+\./.test(specifier) ? specifier : undefined),
    provides: (declared, wanted) => `${wanted}/`.startsWith(`${declared}/`),
  },
  rust: {
    ecosystem: 'cargo',
    isRelative: (specifier) => /^(?:crate|super|self)\b/.test(specifier),
    packageOf: (specifier) => /^(?!(?:std|core|alloc|proc_macro|test)\b)[a-z]\w*/.exec(specifier)?.[0],
    provides: (declared, wanted) => declared.replaceAll('-', '_') === wanted,
  },
};
