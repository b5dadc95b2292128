; Statements at the top of a module.

(module (assignment
  left: (identifier) @name
  right: (call
    function: [(identifier) @_maker (attribute attribute: (_) @_maker)]
    arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @type)?)))
  @bind.type_parameter
  (#eq? @_maker "TypeVar"))

(module (assignment
  left: (identifier) @_all
  right: [(list (string (string_content) @public)) (tuple (string (string_content) @public))]
  (#eq? @_all "__all__")))
(module [
  (assignment left: (identifier) @_all right: [(binary_operator) (call) (list (list_splat))])
  (augmented_assignment left: (identifier) @_all)
  (call function: (attribute object: (identifier) @_all))
] @public.computed (#eq? @_all "__all__"))
