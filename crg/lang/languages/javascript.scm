(class_declaration (class_heritage (_) @base)) @define.class
(class (class_heritage (_) @base)) @define.class
(method_definition decorator: (_) @decorator) @define.function
(field_definition property: (_) @name value: (arrow_function) @define.arrow)
(field_definition property: (_) @name value: (_)? @value) @bind

(formal_parameters [(identifier) (object_pattern) (array_pattern)] @name @parameter)
(formal_parameters (assignment_pattern left: (_) @name) @parameter.optional)
(formal_parameters (rest_pattern (_) @name) @parameter.rest)

(lexical_declaration (variable_declarator name: (_) @name value: (_)? @value) @bind)
(variable_declaration (variable_declarator name: (_) @name value: (_)? @value) @bind.hoisted)

(call_expression function: (_) @callee arguments: [(arguments) @arguments (template_string)]) @call.plain
(new_expression constructor: (_) @callee arguments: (_)? @arguments) @call
