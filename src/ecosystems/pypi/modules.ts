// Maps top-level modules to the distributions that install them, where the two names differ.

/** Modules whose distribution does not have their name as one of its words. */
export const DISTRIBUTIONS = new Map(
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
