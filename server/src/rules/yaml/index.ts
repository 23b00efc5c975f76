import { booleanKey } from "./boolean-key";
import { duplicateKey } from "./duplicate-key";
import { fragment } from "./fragment";
import { syntax } from "./syntax";
import { unquotedExpression } from "./unquoted-expression";
import { unreadable } from "./unreadable";

export const yamlRules = [booleanKey, duplicateKey, fragment, syntax, unquotedExpression, unreadable];
