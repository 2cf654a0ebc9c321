-- user_version belongs to the GeoPackage format, so the store's own version is kept here.
CREATE TABLE krige_store (format INTEGER NOT NULL);
INSERT INTO krige_store VALUES (0);

-- Each layer is also a GeoPackage table of points: fid, geom, the user's columns, and source.
CREATE TABLE krige_layers (
  name TEXT NOT NULL PRIMARY KEY COLLATE NOCASE,
  kind TEXT NOT NULL,        -- samples, composites, plan, residuals, holes, traces or problems
  frame TEXT NOT NULL,       -- JSON: axes, input CRS, working CRS
  sequence INTEGER NOT NULL  -- highest for the layer last written
);

CREATE TABLE krige_columns (
  layer TEXT NOT NULL COLLATE NOCASE,
  name TEXT NOT NULL COLLATE NOCASE,
  unit TEXT NOT NULL,
  text_column TEXT NOT NULL,  -- holds the cells that are not plain numbers, such as <0.01; or ''
  PRIMARY KEY (layer, name)
);

CREATE TABLE krige_imports (
  id INTEGER PRIMARY KEY,
  layer TEXT NOT NULL COLLATE NOCASE,
  path TEXT NOT NULL,         -- relative to the project's folder
  fingerprint TEXT NOT NULL,  -- of the cells, and where they were placed
  row_count INTEGER NOT NULL,
  command TEXT NOT NULL,
  made TEXT NOT NULL
);

CREATE TABLE krige_models (
  id INTEGER PRIMARY KEY AUTOINCREMENT,  -- highest for the model last fitted
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  query TEXT NOT NULL,        -- JSON: layer, value column, where, value rules, other columns
  definition TEXT NOT NULL,   -- JSON: the fitted model
  fingerprint TEXT NOT NULL,  -- of the samples that it was fitted on
  command TEXT NOT NULL,
  made TEXT NOT NULL
);

-- Once one table of attributes is registered, GDAL and QGIS stop offering the unregistered ones as layers.
INSERT INTO gpkg_contents (table_name, data_type, identifier) VALUES ('krige_models', 'attributes', 'krige_models');

CREATE TABLE krige_outputs (
  is_layer INTEGER NOT NULL,
  name TEXT NOT NULL,     -- a layer, or a path relative to the project's folder
  verb TEXT NOT NULL,
  model TEXT NOT NULL,    -- or ''
  basis TEXT NOT NULL,    -- fingerprint of that model's definition and its samples at the time
  content TEXT NOT NULL,  -- fingerprint of the file's bytes
  command TEXT NOT NULL,
  made TEXT NOT NULL,
  PRIMARY KEY (is_layer, name)
);

CREATE TABLE krige_records (
  id INTEGER PRIMARY KEY AUTOINCREMENT,  -- highest for the one last made
  kind TEXT NOT NULL,                    -- holes, composites, blocks, or finding (what a verb said, for the report)
  name TEXT NOT NULL COLLATE NOCASE,
  definition TEXT NOT NULL,              -- JSON: the holes' units, the rules of compositing, or a layout
  command TEXT NOT NULL,
  made TEXT NOT NULL,
  UNIQUE (kind, name)
);
