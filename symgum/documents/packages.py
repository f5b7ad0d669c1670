"""The macros of packages that a document names but does not hold. The document's own definitions replace them."""

PACKAGES = {
    "physics": r"""
        \def\qty{}\def\quantity{}\def\pqty#1{\left(#1\right)}\def\bqty#1{\left[#1\right]}
        \def\Bqty#1{\left\{#1\right\}}\def\vqty#1{\left|#1\right|}\def\order#1{\mathcal{O}(#1)}
        \def\vb#1{\mathbf{#1}}\def\vu#1{\hat{\mathbf{#1}}}\def\grad{\nabla}\def\vdot{\cdot}\def\cross{\times}
        \def\qq#1{\quad\text{#1 }\quad}\def\qc{,\quad}\def\qand{\qq{and}}\def\qif{\qq{if}}\def\qfor{\qq{for}}
        \def\pmqty#1{\begin{pmatrix}#1\end{pmatrix}}\def\bmqty#1{\begin{bmatrix}#1\end{bmatrix}}
        \def\vmqty#1{\begin{vmatrix}#1\end{vmatrix}}\def\flatfrac#1#2{\frac{#1}{#2}}
        \NewDocumentCommand\dv{omg}{\@slope{\mathrm{d}}{\IfValueT{#1}{^{#1}}}{#2}{#3}}
        \NewDocumentCommand\pdv{omgg}{\IfValueTF{#4}
            {\frac{\partial^2 #2}{\partial #3\partial #4}}{\@slope{\partial}{\IfValueT{#1}{^{#1}}}{#2}{#3}}}
        \def\@slope#1#2#3#4{\IfValueTF{#4}{\frac{#1#2 #3}{#1 #4#2}}{\frac{#1#2}{#1 #3#2}}}
    """,
}
