package io.bergwatch.support.json;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A type's name in the OpenAPI document. Generated clients use it, so it never changes. */
@Retention(RetentionPolicy.RUNTIME)
public @interface SchemaName {
  String value();
}
