\echo Use "ALTER EXTENSION windowstream UPDATE" to load this file. \quit
