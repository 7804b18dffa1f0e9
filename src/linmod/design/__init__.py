"""From a formula and a data frame to a design matrix.

The stages, in order: `columns` and `text` clean and vet the data, `formula` parses,
`transforms` and `variables` evaluate, `layout` names the columns, and `matrix` writes them out.
`inverse` undoes the outcome's transformation.
"""
